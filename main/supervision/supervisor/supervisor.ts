import { withDeadline } from '../../core/deadline.js';
import { UserError } from '../../core/errors.js';
import { isLooser, settingsSchema } from '../../settings/schema.js';
import type { SupervisorApi } from './api.js';
import type { Approvals } from '../approval/approvals.js';
import type { AuditReader } from '../audit/audit-reader.js';
import type { Broadcast } from './broadcast.js';
import type { ConsolePage } from '../gate/console-windows.js';
import { liveView } from './live-view.js';
import { Person, type SupervisorKind } from './person.js';
import { loosenings } from '../policy/policy.js';
import { checked } from '../policy/policy-file.js';
import type { SharedParts } from '../parts.js';

const REQUEST_MS = 10_000;

export interface SupervisorParts extends SharedParts {
  approvals: Approvals;
  reader: AuditReader;
  broadcast: Broadcast;
}

/** The API as one supervisor gets it. `page` is where its window is. A command has none. */
export function supervisorApi(parts: SupervisorParts, kind: SupervisorKind, page?: ConsolePage): SupervisorApi {
  const { desktop, clients, service, policy, approvals, grants, pause, trail, reader, broadcast } = parts;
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
      await policy.saveSettings({ mode });
      person.record('set_mode', { mode });
      return policy.view();
    },
    async savePolicy({ revision, rules, lists }) {
      policy.refresh();
      if (revision !== policy.view().revision)
        throw new UserError('The rules have changed meanwhile. Look at them anew.');
      const loosened = loosenings(policy.current, { ...policy.current, rules, lists });
      if (loosened.length > 0) person.require('save_policy');
      policy.save({ rules, lists });
      person.record('save_policy', { rules: rules.length, loosened });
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

    audit: (request) => reader.page(request),
    auditFacets: () => reader.facets(),

    liveView: (request) => withDeadline(REQUEST_MS, (deadline) => liveView(request, desktop, service, deadline)),

    settings: async () => service.settings(),
    async saveSetting({ name, value }) {
      person.require('save_setting');
      const { shape } = settingsSchema;
      const given = value ?? undefined;
      if (name === 'policy') await policy.saveSettings({ mode: checked(shape.policy, given) });
      else if (name === 'elicitation') await policy.saveSettings({ elicitation: checked(shape.elicitation, given) });
      // `saveSettings` writes even a default value, so a reset must still remove it from the file.
      if (value === null || !['policy', 'elicitation'].includes(name)) await service.saveSetting(name, value);
      person.record('save_setting', { name, value });
      broadcast.soon();
      return service.settings();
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
