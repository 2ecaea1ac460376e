import { withDeadline } from '../../core/deadline.js';
import { coerce } from '../../core/coerce.js';
import { UserError } from '../../core/errors.js';
import type { SecretStore } from '../../secrets/secret-store.js';
import { Secret } from '../../secrets/secret.js';
import { isLooser, settingsSchema } from '../../settings/schema.js';
import type { SupervisorApi } from './api.js';
import type { Approvals } from '../approval/approvals.js';
import type { AuditReader } from '../audit/audit-reader.js';
import { BOUNDS } from '../audit/loss.js';
import { changeOf, policyChanges } from './changes.js';
import type { Broadcast } from './broadcast.js';
import type { ConsolePage } from '../gate/console-windows.js';
import { liveView } from './live-view.js';
import { Person, type SupervisorKind } from './person.js';
import { loosenings } from '../policy/policy.js';
import { checked } from '../policy/policy-file.js';
import type { SharedParts } from '../parts.js';
import type { TraceStore } from '../trace/trace-store.js';
import type { Tracer } from '../trace/tracer.js';

const REQUEST_MS = 10_000;

export interface SupervisorParts extends SharedParts {
  approvals: Approvals;
  reader: AuditReader;
  broadcast: Broadcast;
  secrets: SecretStore;
  tracer: Tracer;
  traces: TraceStore;
}

/** The API as one supervisor gets it. `page` is where its window is. A command has none. */
export function supervisorApi(parts: SupervisorParts, kind: SupervisorKind, page?: ConsolePage): SupervisorApi {
  const { desktop, clients, service, policy, approvals, grants, pause, trail, reader, broadcast, tracer, traces } =
    parts;
  const person = new Person(parts, kind, page && (() => trail.inFlightMs(page.pids)));

  return {
    state: async () => broadcast.state(),
    clients: async () => broadcast.clients(),
    async revokeGrants({ client: id }) {
      const client = clients.list().find((one) => one.id === id);
      if (!client) throw new UserError('That client has left.');
      grants.revoke(client);
      person.record('revoke_grants', { client: client.name });
      broadcast.soon();
    },
    prompt: async () => approvals.prompt,
    async answer(answer) {
      if (answer.choice !== 'deny') await person.requireByHand('answer');
      approvals.answer(answer, person.by);
    },
    async pause() {
      if (pause.state) return;
      pause.pause(kind);
      person.record('pause');
    },
    async resume() {
      if (!pause.state) return;
      await person.requireByHand('resume');
      pause.resume();
      person.record('resume');
    },

    policy: async () => policy.view(),
    async setMode({ mode }) {
      if (isLooser(mode, policy.current.mode)) person.require('set_mode');
      const from = policy.current.mode;
      await policy.saveSettings({ mode });
      person.record('set_mode', { mode, changes: [changeOf('policy', from, mode)] });
      return policy.view();
    },
    async savePolicy({ revision, rules, lists }) {
      policy.refresh();
      if (revision !== policy.view().revision)
        throw new UserError('The rules have changed meanwhile. Look at them anew.');
      const loosened = loosenings(policy.current, { ...policy.current, rules, lists });
      if (loosened.length > 0) person.require('save_policy');
      const changes = policyChanges(policy.current, { rules, lists });
      policy.save({ rules, lists });
      person.record('save_policy', { rules: rules.length, loosened, changes });
      return policy.view();
    },
    async settlePolicy({ id, accept }) {
      if (accept) person.require('confirm_policy');
      const changes = policy.view().pending?.changes;
      await policy.settle(id, accept);
      person.record(accept ? 'confirm_policy' : 'reject_policy', { changes });
      return policy.view();
    },
    async apps() {
      const listed = await withDeadline(REQUEST_MS, (deadline) => desktop.display(deadline).windows());
      const windows = listed.filter(({ kind, app, pid }) => kind === 'normal' && app !== '' && pid !== process.pid);
      return [...new Set(windows.map(({ app }) => app))].sort().map((app) => ({
        app,
        titles: windows.filter((window) => window.app === app).map(({ title }) => title),
      }));
    },
    tools: async () => service.tools(),

    audit: (request) => reader.ask('page', request),
    auditFacets: () => reader.ask('facets', undefined),

    runs: (filter) => tracer.flush().then(() => reader.ask('runs', filter)),
    run: (request) => tracer.flush().then(() => reader.ask('run', request)),
    findSteps: (request) => reader.ask('findSteps', request),
    step: async ({ id }) => (await reader.ask('steps', { ids: [id] }))[0] ?? null,
    stepOfRow: (request) => tracer.flush().then(() => reader.ask('stepOfRow', request)),
    stepPicture: (request) => reader.ask('picture', request),
    async deleteRun({ id }) {
      person.require('delete_run');
      await tracer.flush();
      await traces.delete(id);
      person.record('delete_run', { id });
    },
    flushRuns: () => tracer.flush(),

    liveView: (request) => withDeadline(REQUEST_MS, (deadline) => liveView(request, desktop, service, deadline)),

    secrets: async () => parts.secrets.list(),
    async setSecret({ name, value, ...binding }) {
      person.require('set_secret');
      const info = await parts.secrets.set(name, binding, new Secret(value, name));
      person.record('set_secret', { name, for: info.boundTo });
      return info;
    },
    async removeSecret({ name }) {
      person.require('remove_secret');
      await parts.secrets.remove(name);
      person.record('remove_secret', { name });
    },

    settings: async () => service.settings(),
    async saveSetting({ name, value }) {
      person.require('save_setting');
      const { shape } = settingsSchema;
      const given = value ?? undefined;
      const saved = (): unknown => service.settings().find((each) => each.name === name)?.value;
      const from = saved();
      if (name === 'policy') await policy.saveSettings({ mode: checked(shape.policy, given) });
      else if (name === 'elicitation') await policy.saveSettings({ elicitation: checked(shape.elicitation, given) });
      // `saveSettings` writes even a default value, so a reset must still remove it from the file.
      if (value === null || !['policy', 'elicitation'].includes(name)) await service.saveSetting(name, value);
      person.record('save_setting', { name, value, changes: [changeOf(name, from, saved())] });
      traces.pruneSoon();
      broadcast.soon();
      return service.settings();
    },
    async lossFrom({ name, value }) {
      const bound = BOUNDS.find((each) => each === name);
      // A value that will be refused deletes nothing.
      const next =
        bound && settingsSchema.shape[bound].safeParse(coerce(value ?? undefined, settingsSchema.shape[bound])).data;
      return next && next < parts.settings[bound] ? reader.ask('loss', { bound, value: next }) : null;
    },
    connection: async () => service.connection(),
    async connectClient({ id, remove = false }) {
      person.require('connect_client');
      const result = await service.connectClient(id, remove);
      person.record('connect_client', { id, remove });
      return result;
    },
    doctor: () => service.doctor(),
    async clearMemory() {
      person.require('clear_memory');
      await service.clearMemory();
      person.record('clear_memory');
    },
    async rotateToken() {
      person.require('rotate_token');
      await service.rotateToken();
      person.record('rotate_token');
      return service.connection();
    },

    async presence({ visible, tag }) {
      if (page) Object.assign(page, { visible, tag });
    },
  };
}
