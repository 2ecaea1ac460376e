import type { Platform } from '../../contract/backend.js';
import { platform as x11 } from '../x11/index.js';
import { isWaylandSession } from './session.js';

export const platform: Platform = {
  ...x11,
  name: 'wayland',
  suits: (env) => process.platform === 'linux' && isWaylandSession(env),
  advice: {
    noDisplay: 'Start Deskhand from your desktop session, or give agents a private desktop with --virtual.',
    fallbacks: {
      accessibility: x11.advice.fallbacks.accessibility!,
      compositor: 'Do as it says, or log in to sway, GNOME or an Xorg session, or use --virtual.',
      'covered windows': 'Nothing is needed. Agents focus a covered window before they read its pixels.',
      "person's input": "Pause agents before you use the mouse or the keyboard: they do not wait for a person's hands.",
    },
    givens: { elevation: "The compositor lets input reach every user's windows." },
  },
  openDisplay: async (host) => (await import('./display.js')).openDisplay(host),
  virtualDesktop: { ...x11.virtualDesktop!, isHeadless: () => false },
};
