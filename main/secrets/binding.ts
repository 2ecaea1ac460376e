// Where a stored secret may be typed.
import { appName } from '../../native/contract/app-name.js';
import { isKind } from '../conventions/apps.js';
import { fitsAnyCase } from '../conventions/pattern.js';
import { UserError } from '../core/errors.js';
import { quote } from '../core/text.js';

/** An `origin`, or else an `app`, a `title` or both. */
export interface Binding {
  app?: string;
  title?: string;
  origin?: string;
}

export interface Place {
  app: string;
  title: string;
  /** The address of the innermost page or frame that holds the field. */
  url?: string;
}

function originOf(address: string | undefined): string | undefined {
  const url = address === undefined ? null : URL.parse(address);
  return url && /^https?:$/.test(url.protocol) ? url.origin : undefined;
}

/** A binding as a person gave it, in its one spelling. Throws a `UserError`. */
export function checkedBinding(given: Binding): Binding {
  const [app, title, address] = [given.app, given.title, given.origin].map((text) => text?.trim() || undefined);
  if (address !== undefined) {
    if (app ?? title) throw new UserError('In a browser only the origin counts. Give it without an app or a title.');
    const origin = originOf(address.includes('://') ? address : `https://${address}`);
    if (origin && !origin.includes('*')) return { origin };
    throw new UserError(`${quote(address, 200)} is not a web origin. Write one such as https://example.com.`);
  }
  if (!app && !title) throw new UserError('Say where it may be typed: give an app, a title or an origin.');
  if (app && isKind('browser', appName(app))) {
    throw new UserError(`${quote(app, 80)} is a browser, where any page could ask for it. Give the site's origin.`);
  }
  return { app: app && appName(app), title };
}

/** A page chooses its own title, and any site may be shown in a browser. */
export function admits({ app, title, origin }: Binding, place: Place): boolean {
  const site = originOf(place.url);
  if (origin !== undefined) return site === origin;
  if (isKind('browser', place.app) || (site !== undefined && app === undefined)) return false;
  return (app === undefined || fitsAnyCase(app, place.app)) && (title === undefined || fitsAnyCase(title, place.title));
}

export function describeBinding({ app, title, origin }: Binding): string {
  const parts = [origin, app && `the app ${quote(app)}`, title && `windows titled ${quote(title)}`];
  return parts.filter(Boolean).join(', in ');
}
