import { resolve } from 'node:path';

/** `DISPLAY` proves nothing, since Xwayland sets it. A virtual desktop sets the other two to say X11. */
export function isWaylandSession({ WAYLAND_DISPLAY, XDG_SESSION_TYPE }: NodeJS.ProcessEnv): boolean {
  return Boolean(WAYLAND_DISPLAY) || XDG_SESSION_TYPE === 'wayland';
}

export function compositorSocket({ WAYLAND_DISPLAY, XDG_RUNTIME_DIR }: NodeJS.ProcessEnv): string {
  return resolve(XDG_RUNTIME_DIR || `/run/user/${process.getuid?.()}`, WAYLAND_DISPLAY || 'wayland-0');
}
