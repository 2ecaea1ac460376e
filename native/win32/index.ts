import type { Platform } from '../contract/backend.js';

/** Each half loads only in the broker that uses it, and its DLLs with it. */
export const platform: Platform = {
  openDisplay: async (host) => (await import('./display.js')).openDisplay(host),
  openAccessibility: async (host) => (await import('./accessibility.js')).openAccessibility(host),
};
