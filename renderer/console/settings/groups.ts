import type { SettingName } from '../../../main/settings/schema.js';
import type { SettingInfo } from '../../../main/supervision/supervisor/api.js';

const GROUPS: Record<string, Partial<Record<SettingName, string>>> = {
  Supervision: {
    stop_key: 'Stop key',
    approval_seconds: 'Seconds to answer a prompt',
    elicitation: 'Approvals through the client',
    audit_days: 'Days of audit log',
    audit_rows: 'Rows of audit log',
  },
  Runs: { traces: 'What is kept', trace_days: 'Days of runs', trace_mb: 'Runs, in MB' },
  Agents: {
    tools: 'Tool groups',
    observation: 'Replies to actions',
    motion: 'Pointer motion',
    baselines: 'Baselines folder',
  },
  Perception: {
    accessibility: 'Accessibility',
    pixels: 'Pixels',
    ocr_languages: 'OCR languages',
    ocr_models: 'OCR models',
    memory: 'Screen memory',
    memory_mb: 'Screen memory, in MB',
    expectations: 'Expectations',
  },
  Network: { port: 'Port', host: 'Address', allow_remote: 'Remote clients', allowed_hosts: 'Allowed hosts' },
  Windows: {
    elevate: 'Work in elevated apps',
    dxgi: 'Desktop Duplication',
    graphics_capture: 'Graphics Capture',
    system_ocr: 'System OCR',
    uia_events: 'UI Automation events',
  },
  Other: { virtual: 'Virtual desktop', virtual_size: 'Virtual desktop size', log_level: 'Log level' },
};

export interface Labelled extends SettingInfo {
  label: string;
}

/** A setting that has no place above goes last, under its own name. The mode has its place on the policy page. */
export function grouped(settings: readonly SettingInfo[]): [title: string, settings: Labelled[]][] {
  const placed = new Set(['policy', ...Object.values(GROUPS).flatMap((labels) => Object.keys(labels))]);
  const rest = Object.fromEntries(settings.filter(({ name }) => !placed.has(name)).map(({ name }) => [name, name]));
  return Object.entries({ ...GROUPS, Other: { ...GROUPS.Other, ...rest } }).map(([title, labels]) => [
    title,
    Object.entries(labels).flatMap(([name, label]) =>
      settings.filter((setting) => setting.name === name).map((setting) => ({ ...setting, label })),
    ),
  ]);
}
