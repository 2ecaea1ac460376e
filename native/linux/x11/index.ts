import type { Platform } from '../../contract/backend.js';

export const platform: Platform = {
  name: 'x11',
  suits: () => process.platform === 'linux',
  capabilities: { elevation: false },
  advice: {
    noDisplay: 'Start Deskhand from an X11 (Xorg) session, or give agents a private desktop with --virtual.',
    fallbacks: {
      accessibility: 'Install at-spi2-core and log in again. Until then, windows are read from their pixels.',
      input: "Enable the XTEST extension in the X server's configuration.",
      windows: 'Start a window manager, such as Openbox.',
      'covered windows': 'Enable the Composite extension. Until then, a covered window must be raised to be read.',
      'process ids': 'Run Deskhand on the same machine and in the same container as the X server.',
      "person's input": "Use an X server with XInput 2. Until then, agents do not wait for a person's hands to rest.",
    },
    givens: { dpi: 'X11 counts in physical pixels.', elevation: "X11 lets input reach every user's windows." },
  },
  // Chromium can crash if its last AT-SPI client leaves while it handles a key, as when held keys are being released.
  accessibilityLingerMs: 600,
  openDisplay: async (host) => (await import('./display.js')).openDisplay(host),
  openAccessibility: async (host) => (await import('../atspi/index.js')).openAccessibility(host),
  virtualDesktop: {
    isHeadless: (env) => !env.DISPLAY && !env.WAYLAND_DISPLAY,
    start: async (size, home) => (await import('./virtual-desktop.js')).startVirtualDesktop(size, home),
  },
};
