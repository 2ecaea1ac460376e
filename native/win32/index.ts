import type { Platform } from '../contract/backend.js';

export const platform: Platform = {
  name: 'win32',
  suits: () => process.platform === 'win32',
  capabilities: { elevation: true },
  advice: {
    noDisplay: 'Run Deskhand in a signed-in session, and not as a Windows service.',
    fallbacks: {
      dpi: "In the program's Properties, under Compatibility, turn off the high DPI override. Or set every monitor to 100%.",
      elevation: "Restart Deskhand and accept Windows' consent prompt, or set elevate = false.",
      'input origin': "Restart Deskhand. Until then, it cannot tell a person's input from its own.",
    },
  },
  fastPaths: {
    reportedAs: {
      dxgi: 'damage',
      graphicsCapture: 'window capture',
      uiaEvents: 'tree changes',
      systemOcr: 'system ocr',
    },
    turnOff: async (...args) => (await import('./fast/open-trust.js')).turnOff(...args),
  },
  openDisplay: async (host) => (await import('./display.js')).openDisplay(host),
  openAccessibility: async (host) => (await import('./accessibility.js')).openAccessibility(host),
  openSystemOcr: async (...args) => new (await import('./fast/system-ocr.js')).WindowsOcr(...args),
};
