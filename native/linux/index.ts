import type { Platform } from '../contract/backend.js';

/** Each half is loaded on demand, so that a broker holds only its own. */
export const platform: Platform = {
  openDisplay: async (host) => (await import('./x11/display.js')).openDisplay(host),
  openAccessibility: async (host) => (await import('./atspi/index.js')).openAccessibility(host),
};
