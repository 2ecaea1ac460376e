import { quote } from '../../core/text.js';
import { fold } from '../../perception/names.js';

export const WINDOW_ID = /^w\d+$/;

/** A window by what outlives a restart. */
export interface WindowSpec {
  app?: string;
  /** The whole title, or a part of it. */
  title?: string;
}

export function describeSpec({ app, title }: WindowSpec): string {
  return [title !== undefined && quote(title, 80), app !== undefined && `of ${quote(app, 60)}`]
    .filter(Boolean)
    .join(' ');
}

/** Editors mark unsaved work in the title. */
const plain = (title: string): string => fold(title).replace(/^[*•●] ?| ?\*$/g, '');

/** The windows that a spec means. A whole title beats a part of one. */
export function windowsOf<T extends { app: string; title: string }>(windows: readonly T[], spec: WindowSpec): T[] {
  const ofApp = windows.filter(({ app }) => spec.app === undefined || fold(app) === fold(spec.app));
  if (spec.title === undefined) return ofApp;
  const wanted = plain(spec.title);
  const whole = ofApp.filter(({ title }) => plain(title) === wanted);
  return whole.length > 0 || wanted === '' ? whole : ofApp.filter(({ title }) => plain(title).includes(wanted));
}
