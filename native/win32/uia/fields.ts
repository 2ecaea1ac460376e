// What UI Automation does not say of a field, told from its class and its shape.
import { center, containsPoint, isEmpty } from '../../contract/geometry.js';
import { ES } from '../api/controls.tables.js';
import { CONTROL } from '../api/uia.tables.js';
import { styleOf } from '../hwnd.js';
import { listMonitors } from '../monitors.js';
import { NOTEPAD_TEXT_CLASS } from '../window-kind.js';
import { isExcelCell } from './excel.js';
import type { Properties } from './properties.js';
import { isWeb, saysMultiline } from './roles.js';

const WORD_PAGE_ID = 'UIA_AutomationId_Word_Content';
/** The least height, at 100%, of a box for several lines. A XAML box's bounds take in its header. */
const TALL: Record<string, number> = { WPF: 48, XAML: 80 };

const isWordPage = (properties: Properties): boolean => !!properties.text('AutomationId')?.startsWith(WORD_PAGE_ID);

/** A page's field in Word has the bounds of its text, so a blank one must take those of the page around it. */
export const isBlankPage = (properties: Properties): boolean => isWordPage(properties) && isEmpty(properties.bounds());

/** Excel shows a value that is set, and recalculates nothing. Notepad's text may be a restored tab, which typing guards. */
export const mustBeTyped = (properties: Properties): boolean =>
  isExcelCell(properties) || properties.text('ClassName') === NOTEPAD_TEXT_CLASS;

function isTall(properties: Properties): boolean {
  const least = TALL[properties.text('FrameworkId') ?? ''];
  const bounds = properties.bounds();
  if (least === undefined || bounds.height < least) return false;
  const monitor = listMonitors().find((each) => containsPoint(each.bounds, center(bounds)));
  return bounds.height >= least * (monitor?.scale ?? 1);
}

export function takesLines(properties: Properties): boolean {
  if (properties.number('ControlType') === CONTROL.Document || isWordPage(properties)) return true;
  if (isWeb(properties) || saysMultiline(properties)) return saysMultiline(properties);
  if (properties.flag('IsPassword')) return false;
  const [hwnd, className = ''] = [properties.number('NativeWindowHandle'), properties.text('ClassName')];
  if (hwnd && /edit/i.test(className)) return (styleOf(hwnd) & ES.MULTILINE) !== 0;
  return className === 'RichEditBox' || /[\r\n]/.test(properties.text('ValueValue') ?? '') || isTall(properties);
}
