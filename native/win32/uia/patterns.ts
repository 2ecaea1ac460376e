import { HRESULT } from '../api/ole.tables.js';
import * as uia from '../api/uia.tables.js';
import { adopt, type Com, type ComInterface, type Methods } from '../ffi/com.js';
import { failedWith, type Element } from './client.js';

const INTERFACES = {
  Invoke: uia.InvokePattern,
  Selection: uia.SelectionPattern,
  Value: uia.ValuePattern,
  RangeValue: uia.RangeValuePattern,
  Scroll: uia.ScrollPattern,
  ExpandCollapse: uia.ExpandCollapsePattern,
  Grid: uia.GridPattern,
  SelectionItem: uia.SelectionItemPattern,
  Text: uia.TextPattern,
  Toggle: uia.TogglePattern,
  ScrollItem: uia.ScrollItemPattern,
  LegacyIAccessible: uia.LegacyPattern,
} satisfies Record<keyof typeof uia.PATTERN, unknown>;

export type PatternName = keyof typeof INTERFACES;
export type Pattern<N extends PatternName> = Com<(typeof INTERFACES)[N]>;

/** The results that mean "not supported". MSAA objects give the last. */
export const NOT_OFFERED = [
  HRESULT.E_NOTIMPL,
  HRESULT.E_NOINTERFACE,
  uia.UIA_E.NOTSUPPORTED,
  HRESULT.DISP_E_MEMBERNOTFOUND,
];

/** Undefined when the element lacks it, which UI Automation reports as success with a null pointer. */
export async function patternOf<N extends PatternName>(element: Element, name: N): Promise<Pattern<N> | undefined> {
  const type: ComInterface<Methods> = INTERFACES[name];
  try {
    return adopt(type, await element.getAsync('GetCurrentPatternAs', uia.PATTERN[name], type.iid)) as Pattern<N>;
  } catch (error) {
    if (failedWith(error, ...NOT_OFFERED)) return undefined;
    throw error;
  }
}
