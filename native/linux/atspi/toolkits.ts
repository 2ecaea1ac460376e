import { COORDINATES, Component, type Extents } from './bus/protocol.js';
import type { Call } from './bus/wire.js';

/** `atk` is GTK 3 and whatever else speaks through its bridge: LibreOffice. */
export type ToolkitName = 'atk' | 'gtk4' | 'qt' | 'chromium' | 'firefox' | 'other';

export const isBrowser = (toolkit: ToolkitName): boolean => toolkit === 'chromium' || toolkit === 'firefox';

/** Whether one node is both a menu's entry and the menu that it opens. */
export const joinsMenus = (toolkit: ToolkitName): boolean => toolkit === 'atk' || toolkit === 'firefox';

export interface Toolkit {
  name: ToolkitName;
  /** Whether all properties may be asked for at once. That request crashes a Qt 5 app. */
  bulkProperties: boolean;
  coordinates: number;
  extents: Call<Extents>;
}

/** Only ATK's bridge offers a socket of its own. */
export function identifyToolkit(name: string, version: string, ownSocket: boolean): Toolkit {
  const known = toolkitName(name.toLowerCase(), version, ownSocket);
  // GTK 4 reports screen extents as (0, 0), so ask for window coordinates and add the origin.
  const coordinates = known === 'gtk4' ? COORDINATES.window : COORDINATES.screen;
  return {
    name: known,
    bulkProperties: known !== 'qt' && known !== 'other',
    coordinates,
    extents: Component.extents(coordinates),
  };
}

function toolkitName(name: string, version: string, ownSocket: boolean): ToolkitName {
  if (name === 'chromium' || name === 'qt') return name;
  if (name === 'gecko') return 'firefox';
  if (name === 'gtk') return Number.parseInt(version) >= 4 ? 'gtk4' : 'atk';
  return ownSocket ? 'atk' : 'other';
}
