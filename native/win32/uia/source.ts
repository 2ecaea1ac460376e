import type { AccessibleNode, CellPlace, CellRange, NodeAction, Passage, Span } from '../../contract/accessibility.js';
import { DesktopError } from '../../contract/errors.js';
import type { Rect } from '../../contract/geometry.js';
import { cannot, gone, secret, valueFields, withNewlines, type NodeSource, type WholeText } from '../branch.js';
import { scopedAsync, type Own } from '../ffi/scope.js';
import { Action, type Commit } from './actions.js';
import type { Element, UiaClient } from './client.js';
import { excelCells, isExcelGrid } from './excel.js';
import { optional, readFailure } from './failures.js';
import { isBlankPage } from './fields.js';
import { isHidden, toNode } from './node.js';
import { TextAccess } from './passage.js';
import { Properties } from './properties.js';
import { moveToCell } from './sheet.js';
import { chosenName, documentText, gridCells, locateText, rangesText } from './text.js';

export interface UiaContext {
  client: UiaClient;
  commit: Commit;
}

/** Windows cuts the value of a classic edit control here. Its Text pattern has it all. */
const CUT_VALUE_LENGTH = 4096;

const mayBeCut = (value: string | undefined): boolean => value?.length === CUT_VALUE_LENGTH;

/** Whether its value can be had only by a request of its own. */
export function lacksValue({ role, value, states }: AccessibleNode): boolean {
  return value === undefined && !states.includes('password') && ['edit', 'combobox', 'terminal'].includes(role);
}

/** Owns its element. */
export class UiaSource implements NodeSource {
  constructor(
    private readonly context: UiaContext,
    private readonly element: Element,
    private readonly id: string,
  ) {}

  async read(): Promise<AccessibleNode | undefined> {
    try {
      return await this.now(async (element, properties, own) => {
        if (isHidden(properties)) return undefined;
        const node = toNode(properties, this.id);
        const sheet = isBlankPage(properties) && own(await this.context.client.parent(element));
        if (sheet) node.bounds = Properties.of(sheet).bounds();
        return lacksValue(node) ? { ...node, ...(await this.fetchValue(node, element)) } : node;
      });
    } catch (error) {
      if (error instanceof DesktopError && error.code === 'stale') return undefined;
      throw error;
    }
  }

  async fetchValue({ role }: AccessibleNode, element = this.element): Promise<Partial<AccessibleNode>> {
    const fetching = (): Promise<string | undefined> => {
      if (role === 'combobox') return chosenName(this.context.client, element);
      return role === 'terminal' ? rangesText(element, 'GetVisibleRanges') : documentText(element);
    };
    const text = await optional(fetching());
    // A console pads each line to its width.
    return text === undefined ? {} : valueFields(role === 'terminal' ? withoutTrailingSpace(text) : text);
  }

  perform(action: NodeAction, value: string | undefined): Promise<void> {
    const { client, commit } = this.context;
    return this.now((element, _, own) => new Action(client, own, commit).perform(element, action, value));
  }

  text(): Promise<WholeText> {
    return this.now(async (element, properties) => {
      if (properties.flag('IsPassword')) throw secret();
      const node = toNode(properties, this.id);
      // Word and browsers give no value for a document. An empty field's Text pattern may give its placeholder.
      const value = node.url === undefined && !node.range ? properties.text('ValueValue') : undefined;
      const whole = value === undefined || mayBeCut(value) ? await documentText(element) : undefined;
      const text = whole ?? value ?? node.value ?? node.name;
      const selected = await optional(rangesText(element, 'GetSelection'));
      return { text: node.role === 'terminal' ? withoutTrailingSpace(text) : text, ...(selected && { selected }) };
    });
  }

  passage(reach: number, inBrowser: boolean): Promise<Passage> {
    return this.withText((access) => access.passage(reach, inBrowser));
  }

  select(span: Span): Promise<void> {
    return this.withText((access) => access.select(span));
  }

  cells(range: CellRange, formulas: boolean): Promise<string[][]> {
    const { client } = this.context;
    return this.now((element, properties) =>
      isExcelGrid(properties)
        ? excelCells(client, element, range, formulas)
        : gridCells(client, element, toNode(properties, this.id).table, range, formulas),
    );
  }

  moveToCell(cell: CellPlace): Promise<void> {
    return this.now((element, properties) => {
      // Excel's grid counts only what is in view, so a row and a column would name another cell.
      if (isExcelGrid(properties)) throw cannot('go to a cell by its address');
      return moveToCell(this.context.client, element, cell);
    });
  }

  locate(text: string): Promise<Rect[]> {
    return this.now(async (element, properties) =>
      properties.flag('IsPassword') ? [] : ((await optional(locateText(element, text))) ?? []),
    );
  }

  release(): void {
    this.element.release();
  }

  private withText<T>(work: (access: TextAccess) => Promise<T>): Promise<T> {
    return this.now((element, properties, own) => {
      if (properties.flag('IsPassword')) throw cannot("read or select a password's text");
      return work(new TextAccess(this.context.client, element, properties, own));
    });
  }

  /** Works on the element as it is this instant. */
  private async now<T>(work: (element: Element, properties: Properties, own: Own) => Promise<T>): Promise<T> {
    try {
      return await scopedAsync(async (own) => {
        const fresh = own(await this.context.client.refresh(this.element));
        if (!fresh) throw gone();
        return work(fresh, Properties.of(fresh), own);
      });
    } catch (error) {
      throw readFailure(error);
    }
  }
}

function withoutTrailingSpace(text: string): string {
  const lines = withNewlines(text).split('\n');
  const trimmed = lines.map((line) => line.trimEnd());
  return trimmed.join('\n').trimEnd();
}
