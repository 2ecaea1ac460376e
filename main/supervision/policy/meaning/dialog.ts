// What a control is an answer to.
import type { Role } from '../../../../native/contract/accessibility.js';
import type { NativeWindow } from '../../../../native/contract/display.js';
import { type Element, isListed } from '../../../perception/element.js';
import { Family } from '../../../perception/family.js';
import { AGREEING, LEAVING, REFUSING } from './grammar.js';
import { labelWords } from './phrases.js';

export interface Dialog {
  /** Its title and its message, a sentence at a time. */
  sentences: string[];
  /** The names of its other buttons, as words. */
  alternatives: string[];
}

const MESSAGE_ROLES: readonly Role[] = ['text', 'heading', 'alert', 'dialog'];
const FORM_ROLES: readonly Role[] = ['edit', 'spinbutton', 'combobox', 'slider', 'tab'];
/** A confirmation may ask for a name or a password to be typed. With more fields it is a form, whose labels warn of nothing. */
const MESSAGE_FIELDS = 1;
const MAX_SENTENCES = 40;
/** Where nothing marks a dialog, how many elements around the control are taken for it. */
const REACH = { buttons: 2, message: 4 };
const SENTENCE_END = /(?<=[.?!])\s+|(?<=[。？！\n])/u;

const isAnswer = ({ name }: Element): boolean =>
  [AGREEING, REFUSING, LEAVING].some((answers) => answers.are(labelWords(name)));

/** Pixels do not always tell a button from a word. */
const isButton = (element: Element): boolean =>
  element.role === 'button' || element.role === 'link' || (element.source !== 'accessibility' && isAnswer(element));

const isReadOnly = ({ role, states }: Element): boolean => role === 'edit' && states.includes('readonly');

function messageOf(element: Element): string {
  if (isReadOnly(element)) return element.value ?? '';
  return MESSAGE_ROLES.includes(element.role) && !isButton(element) ? element.name : '';
}

/** A page may draw a question of plain boxes. Its buttons stand together, after its text. */
function neighbours(control: Element, elements: readonly Element[]): Element[] {
  const listed = elements.filter(isListed);
  const at = listed.findIndex(({ key }) => key === control.key);
  if (at < 0) return [];
  let first = at;
  while (first > 0 && at - first < REACH.buttons && isButton(listed[first - 1]!)) first--;
  const buttons = listed.slice(first, at + 1 + REACH.buttons).filter(isButton);
  if (buttons.length < 2 || !buttons.some(isAnswer)) return [];
  const before = listed.slice(Math.max(0, first - REACH.message), first);
  const message = before.slice(before.findLastIndex(isButton) + 1);
  // Two buttons under a form's last label are no question.
  return isAnswer(control) || message.some(({ name }) => /[?？]/.test(name)) ? [...message, ...buttons] : [];
}

function extentOf(
  window: NativeWindow | undefined,
  control: Element,
  elements: readonly Element[],
): { title: string; members: readonly Element[] } {
  const family = new Family(elements);
  const box = family.ancestors(control).find(({ role }) => role === 'dialog' || role === 'alert');
  const title = window?.kind === 'dialog' ? window.title : '';
  if (box)
    return { title: box.name || title, members: elements.filter((each) => family.ancestors(each).includes(box)) };
  return { title, members: window?.kind === 'dialog' ? elements : neighbours(control, elements) };
}

/** The dialog that a control is a button of, or a field of when Enter is pressed there. */
export function dialogOf(window: NativeWindow | undefined, control: Element, elements: readonly Element[]): Dialog {
  const { title, members } = extentOf(window, control, elements);
  const fields = members.filter((each) => FORM_ROLES.includes(each.role) && isListed(each) && !isReadOnly(each));
  const texts = members.filter(({ popup }) => popup === control.popup).map(messageOf);
  const message = fields.length > MESSAGE_FIELDS ? texts.filter((text) => /[?？]/.test(text)) : texts;
  const sentences = [...message, title].flatMap((text) => text.split(SENTENCE_END)).filter((text) => text.trim());
  const others = members.filter((each) => isButton(each) && each.key !== control.key);
  return { sentences: sentences.slice(0, MAX_SENTENCES), alternatives: others.map(({ name }) => labelWords(name)) };
}
