import { z } from 'zod';
import { center, containsPoint, fit, sameRect } from '../../native/contract/geometry.js';
import type { Machine } from '../action/course/actor.js';
import { connectClient, describeClients } from '../cli/connect/index.js';
import { examine } from '../cli/doctor/index.js';
import { coreOf } from '../core/coerce.js';
import type { DataFolder } from '../core/data-folder.js';
import { withDeadline } from '../core/deadline.js';
import { UserError } from '../core/errors.js';
import { isListed } from '../perception/element.js';
import { encode } from '../perception/pictures.js';
import type { Pixels } from '../perception/pixels/index.js';
import { coversOf, isShown } from '../perception/window-relations.js';
import {
  asSaved,
  choicesOf,
  flawOf,
  readConfig,
  saveSetting,
  SETTING_NAMES,
  type LoadedSettings,
} from '../settings/load.js';
import { settingsSchema, type SettingName, type Settings } from '../settings/schema.js';
import type { SettingInfo, SupervisedService } from '../supervision/supervisor/api.js';
import { catalog } from '../tools/catalog.js';
import type { DesktopSession } from './open-session.js';
import { tryStarting } from './trial-start.js';

const PICTURE_MS = 10_000;
const PICTURE_BYTES = 600_000;
/** The settings that are read at each use, so that saving one applies it. */
const LIVE: SettingName[] = [
  'observation',
  'motion',
  'approval_seconds',
  'audit_days',
  'audit_rows',
  'expectations',
  'stop_key',
  'traces',
  'trace_days',
  'trace_mb',
];

export interface SupervisedParts extends LoadedSettings {
  folder: DataFolder;
  machine: Machine;
  pixels: Pixels;
  session: DesktopSession;
  access(): { url: string; token: string };
  rotateToken(): void;
}

/** What a supervisor sees of the service and can change in it, beyond supervision itself. */
export function supervisedService(parts: SupervisedParts): SupervisedService {
  const { settings, origins, folder, machine, pixels } = parts;
  const { desktop, registry, model } = machine;
  const defaults = settingsSchema.parse({});
  const isOverridden = (name: SettingName): boolean => origins[name] === 'flag' || origins[name] === 'environment';

  function savedSettings(): Partial<Settings> {
    try {
      return readConfig(folder);
    } catch {
      // A broken file is reported when a setting is saved. What is in use still holds.
      return settings;
    }
  }

  return {
    tools: () => Object.values(catalog).flatMap((tools) => tools.map(({ name }) => name)),
    windows: () => registry.latest,
    picture: (region, maxEdge, window) =>
      withDeadline(PICTURE_MS, async (deadline) => {
        const display = desktop.display(deadline);
        const frame =
          (window === undefined ? undefined : await display.captureWindow(window)) ?? (await display.capture(region));
        const { bytes, mimeType } = await encode(frame, { size: fit(frame.bounds, maxEdge), maxBytes: PICTURE_BYTES });
        return { url: `data:${mimeType};base64,${bytes.toString('base64')}`, bounds: frame.bounds };
      }),
    lastRead(handle) {
      const window = registry.latest.find((each) => each.handle === handle);
      const look = window && model.latest(window.id);
      return look && { bounds: look.window.bounds, elements: look.elements, time: look.time };
    },
    marks: () =>
      registry.latest.filter(isShown).flatMap((window) => {
        const look = model.latest(window.id);
        if (!look || !sameRect(look.window.bounds, window.bounds)) return [];
        const covers = coversOf(window, registry.latest);
        const current = registry.latest.every(({ id }) => (model.latest(id)?.time ?? 0) <= look.time);
        return look.elements
          .filter((each) => isListed(each) && !covers.some(({ frame }) => containsPoint(frame, center(each.bounds))))
          .map(({ mark, source, role, name, bounds }) => ({ mark, source, role, name, bounds, current }));
      }),
    onMarks(listener) {
      model.on('change', listener);
      return () => void model.off('change', listener);
    },
    settings() {
      const saved = savedSettings();
      return SETTING_NAMES.map((name): SettingInfo => {
        const value = isOverridden(name) ? settings[name] : (saved[name] ?? defaults[name]);
        return {
          name,
          description: settingsSchema.shape[name].description ?? '',
          type: typeOf(name),
          choices: choicesOf(name),
          value,
          default: defaults[name],
          problem: flawOf(name, value),
          origin: isOverridden(name) ? origins[name] : name in saved ? 'file' : 'default',
          needsRestart: JSON.stringify(value) !== JSON.stringify(settings[name]),
        };
      });
    },
    async saveSetting(given, value) {
      const name = SETTING_NAMES.find((each) => each === given);
      if (!name) throw new UserError('There is no such setting.');
      const overrides = Object.fromEntries(SETTING_NAMES.filter(isOverridden).map((each) => [each, settings[each]]));
      const changed = { [name]: asSaved(folder, name, value ?? undefined) ?? defaults[name] };
      const next = { ...defaults, ...readConfig(folder), ...overrides, ...changed };
      await tryStarting(name, next, Number(new URL(parts.access().url).port));
      saveSetting(folder, name, value ?? undefined);
      if (LIVE.includes(name) && !isOverridden(name))
        Object.assign(settings, { [name]: readConfig(folder)[name] ?? defaults[name] });
    },
    connection: () => ({ ...parts.access(), ...describeClients() }),
    connectClient: async (id, remove) => ({ message: connectClient(id, { remove }) }),
    doctor: () => examine({ settings, folder, pixels, session: parts.session, url: parts.access().url }),
    clearMemory: () => pixels.clearMemory(),
    rotateToken: () => parts.rotateToken(),
  };
}

function typeOf(name: SettingName): SettingInfo['type'] {
  const core = coreOf(settingsSchema.shape[name]);
  if (core instanceof z.ZodEnum) return 'choice';
  if (core instanceof z.ZodArray) return 'list';
  return core instanceof z.ZodBoolean ? 'boolean' : core instanceof z.ZodNumber ? 'number' : 'text';
}
