import type { Desktop } from '../../native/contract/desktop.js';
import type { Clients } from '../core/clients.js';
import type { Log } from '../core/log.js';
import type { Redactor } from '../secrets/redactor.js';
import type { Settings } from '../settings/schema.js';
import type { Grants } from './approval/grants.js';
import type { AuditLog } from './audit/audit-log.js';
import type { DesktopLock } from './gate/desktop-lock.js';
import type { InputTrail } from './gate/input-trail.js';
import type { Pause } from './gate/pause.js';
import type { PolicyStore } from './policy/policy-store.js';
import type { SupervisedService } from './supervisor/api.js';

/** What gates, approvals and supervisors all work with. */
export interface SharedParts {
  desktop: Desktop;
  settings: Settings;
  service: SupervisedService;
  clients: Clients;
  log: Log;
  redactor: Redactor;
  policy: PolicyStore;
  audit: AuditLog;
  pause: Pause;
  lock: DesktopLock;
  grants: Grants;
  trail: InputTrail;
}
