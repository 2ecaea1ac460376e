import { COORDINATES, Component, type Extents } from './bus/protocol.js';
import type { Call } from './bus/wire.js';

/** `atk` is GTK 3 and whatever else speaks through its bridge, such as LibreOffice. */
type Name = 'atk' | 'gtk4' | 'qt' | 'chromium' | 'firefox' | 'other';

/** Each way in which toolkits differ, and those that have it. No other file tests a toolkit's name. */
const QUIRKS = {
  showsPages: ['chromium', 'firefox'],
  hostsOffice: ['atk'],

  // Requests and events
  bulkProperties: ['atk', 'gtk4', 'chromium', 'firefox'], // Asking for all properties at once crashes Qt 5.
  noAttributes: ['qt'],
  labelsByRelation: ['atk'],
  urlIsDocUrl: ['firefox'],
  unlistedDialogs: ['chromium'], // GTK's dialogs are named only in events.
  unlistedMenus: ['qt', 'gtk4'], // A context menu is named only in events.
  rendererCopy: ['chromium'], // Answers come from a copy of the page that the renderer updates now and then.
  lateBoxes: ['firefox'], // A node is announced before its box is known, and nothing is said once it is.

  // Places
  windowCoordinates: ['gtk4'], // Screen extents are always (0, 0).
  wholeScale: ['atk', 'gtk4', 'firefox'],
  ownPageScale: ['chromium'],
  physicalPoints: ['firefox'], // Boxes are in logical pixels, but text and points are in physical ones.
  ownHitTest: ['firefox'],
  popovers: ['gtk4'],
  partRowsUnusable: ['qt'],
  placesLagScrolling: ['gtk4'],

  // States and roles
  neverShowing: ['gtk4'], // Every widget is visible and none is showing. One that is not mapped has no size.
  looseShowing: ['firefox'], // What is folded away may claim to show, and a toast may not.
  hiddenLikeScrolled: ['atk'],
  sensitivityNotInherited: ['gtk4'],
  pressedButtonsToggle: ['gtk4'],
  classAsName: ['gtk4'],
  mnemonicInName: ['gtk4'], // A name keeps the underscore that its label does not show.
  noScrollPanes: ['firefox'], // Its scroll pane is a tab's holder, which does not scroll. What scrolls has no role.
  tabHoldsPage: ['atk'],
  entryIsMenu: ['atk', 'firefox'], // One node is both a menu's entry and the menu that it opens.
  closedMenusListed: ['atk'],
  cellsAlwaysOnDemand: ['qt'],
  toggleCells: ['atk'],
  clickAmongActions: ['chromium'],
  clickIsFirstAction: ['firefox'],

  spinsNeverEditable: ['qt'],
  markerInName: ['firefox'], // An option's name begins with the bullet of its list.
  emptySegmentIsZero: ['chromium'], // A part of a date that is not filled in reads as "0", and a zero as "00".

  // Text
  unitOffsets: ['qt', 'firefox'], // Offsets count UTF-16 units. The others count characters.
  padsPairs: ['firefox'], // U+FEFF follows each character beyond the basic plane.
  textInParent: ['firefox'], // A run of text has no node: its parent holds it, with a placeholder for each child.
  textInLeaves: ['chromium'],
  noOpenEnd: ['gtk4'], // -1 is not taken for the end of a text.
  dropsBrokenText: ['chromium'], // A text that holds half an emoji reads as empty.
  earlySelectionEnds: ['chromium'], // After an emoji, the ends of a selection are reported early.
  measuresLazily: ['chromium'], // Text is measured when first asked for, and has empty places until then.

  // Combo boxes and actions
  choiceIsName: ['qt'],
  drawsChoices: ['gtk4'], // The old combo box has no text for its choice or its options.
  choiceInList: ['chromium'],
  closedSelectInert: ['firefox'], // Its options take no action, and its list always claims to show.
  comboTakesNoChoice: ['qt', 'gtk4'],
  comboOptionsInert: ['qt'],
  comboActsInside: ['gtk4'],
  selectsByAction: ['qt', 'chromium', 'firefox'],
  clickKeepsMenuOpen: ['atk'],
  inertChecksAndMenuBars: ['gtk4'],
  setsValueSilently: ['firefox'], // A slider shows a value that is set, and its page is not told.
  noFocusAction: ['gtk4'],
} satisfies Record<string, Name[]>;

export type Toolkit = Record<keyof typeof QUIRKS, boolean> & { coordinates: number; extents: Call<Extents> };

export function toolkitNamed(name: Name): Toolkit {
  const quirks = Object.entries<Name[]>(QUIRKS).map(([quirk, names]) => [quirk, names.includes(name)]);
  const has = Object.fromEntries(quirks) as Record<keyof typeof QUIRKS, boolean>;
  const coordinates = has.windowCoordinates ? COORDINATES.window : COORDINATES.screen;
  return { ...has, coordinates, extents: Component.extents(coordinates) };
}

export const GTK3 = toolkitNamed('atk');

/** From what an app says of itself. Only ATK's bridge offers a socket of its own. */
export function identifyToolkit(said: string, version: string, ownSocket: boolean): Toolkit {
  const name = said.toLowerCase();
  if (name === 'chromium' || name === 'qt') return toolkitNamed(name);
  if (name === 'gecko') return toolkitNamed('firefox');
  if (name === 'gtk') return Number.parseInt(version) >= 4 ? toolkitNamed('gtk4') : GTK3;
  return ownSocket ? GTK3 : toolkitNamed('other');
}
