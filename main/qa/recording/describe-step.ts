import { quote } from '../../core/text.js';
import type { Step } from './recording.js';

/** `click button "Save"`, for progress and reports. */
export function describeStep({ tool, args, window, origin, to, note }: Step): string {
  if (note) return `${tool} ${quote(note, 120)}`;
  const words = (...keys: string[]): string[] =>
    keys.flatMap((key) => (/^\w{1,20}$/.test(textOf(args[key])) ? textOf(args[key]) : []));
  const quoted = (...keys: string[]): string[] =>
    keys.flatMap((key) => (textOf(args[key]) ? quote(textOf(args[key]), 60) : []));
  const subject = [
    ...words('action', 'for', 'role'),
    ...quoted('name', 'path', 'keys', 'command', 'id', 'description'),
  ];
  const value = quoted('value', 'contains').map((each) => `= ${each}`);
  const holder = origin?.name ?? window?.title ?? textOf(args.window);
  const place = subject.length === 0 && holder ? [`in ${quote(holder, 60)}`] : [];
  const drop = to?.name ? [`to ${quote(to.name, 60)}`] : [];
  return [tool, ...subject, ...words('is'), ...value, ...drop, ...place].join(' ');
}

const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : '';
