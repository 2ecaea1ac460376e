import type { PolicyMode } from '../../../main/supervision/supervisor/api.js';

export const MODES: Record<PolicyMode, { name: string; meaning: string }> = {
  strict: { name: 'Strict', meaning: 'Agents see and touch only the apps that a rule allows. The rest is masked.' },
  ask: { name: 'Ask', meaning: 'Agents work in any app, and ask before they close, launch, delete, send or pay.' },
  allow: { name: 'Allow', meaning: 'Agents act without asking. Deny rules still hold, and every call is logged.' },
};
