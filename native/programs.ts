import type { Programs } from './contract/display.js';

/** These are the system's, whichever window system it runs. */
export async function openPrograms(): Promise<Programs> {
  const [{ menuEntries }, { endingOf }] = await (process.platform === 'win32'
    ? Promise.all([import('./win32/start-menu.js'), import('./win32/endings.js')])
    : Promise.all([import('./linux/system/menu-entries.js'), import('./linux/system/endings.js')]));
  return { menuEntries: async (request) => menuEntries(request), endingOf: async (pid) => endingOf(pid) };
}
