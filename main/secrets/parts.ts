import type { Redactor } from './redactor.js';
import type { SecretFields } from './secret-fields.js';
import type { SecretStore } from './secret-store.js';

/** What it takes to type a stored secret, and to keep it out of sight afterwards. */
export interface SecretParts {
  store: SecretStore;
  redactor: Redactor;
  fields: SecretFields;
}
