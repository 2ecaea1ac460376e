import type { Point } from '../../contract/geometry.js';
import { HRESULT } from '../api/ole.tables.js';
import { IUIAutomation2, IUIAutomationCacheRequest, IUIAutomationCondition } from '../api/uia.tables.js';
import { IUIAutomationElement, IUIAutomationElementArray, IUIAutomationTreeWalker } from '../api/uia.tables.js';
import { PROPERTY, TREE_SCOPE, UIA_E, type IUIAutomation } from '../api/uia.tables.js';
import { adopt, ComError, take, type Com } from '../ffi/com.js';
import { scoped, scopedAsync } from '../ffi/scope.js';
import { packPoint, type Hwnd } from '../hwnd.js';

export type Element = Com<typeof IUIAutomationElement>;
type Step = keyof typeof IUIAutomationTreeWalker.methods;

/** By default UI Automation waits 2 s for a provider and 20 s for its answer. */
const CONNECTION_TIMEOUT_MS = 2000;
const TRANSACTION_TIMEOUT_MS = 4000;
/** A request that outlasts both time-outs is left to its thread. */
const STUCK_MS = CONNECTION_TIMEOUT_MS + TRANSACTION_TIMEOUT_MS;

/** For a request that answers with an object. One that comes too late is released. */
async function unlessStuck(request: Promise<Buffer>): Promise<Buffer> {
  let timer: NodeJS.Timeout | undefined;
  const stuck = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), STUCK_MS)));
  const answer = await Promise.race([request, stuck]).finally(() => clearTimeout(timer));
  if (answer) return answer;
  request.then((late) => adopt(IUIAutomationElement, late)?.release()).catch(() => undefined);
  throw new ComError('A UI Automation request', UIA_E.TIMEOUT);
}

export function failedWith(error: unknown, ...hresults: number[]): boolean {
  return error instanceof ComError && hresults.includes(error.hresult);
}

/** The elements of the array that a call wrote to `answer`, which may be none. The caller releases each. */
export function takeElements(answer: Buffer): Element[] {
  return scoped((own) => {
    const array = own(adopt(IUIAutomationElementArray, answer));
    if (!array) return [];
    const indices = Array.from({ length: array.get('get_Length').readInt32LE() }, (_, index) => index);
    return indices.flatMap((index) => adopt(IUIAutomationElement, array.get('GetElement', index)) ?? []);
  });
}

/**
 * Every call that reaches an app runs on a pool thread, so that one app never holds up another.
 * Each element that comes back carries all of `PROPERTY` in its cache, and belongs to the caller.
 */
export class UiaClient {
  /** Whether calls on a blocked app end by themselves. */
  readonly hasTimeouts: boolean;
  private readonly one: Com<typeof IUIAutomationCacheRequest>;
  private subtree: Com<typeof IUIAutomationCacheRequest> | undefined;
  private readonly view: Com<typeof IUIAutomationCondition>;
  private readonly walker: Com<typeof IUIAutomationTreeWalker>;

  /** Takes over the reference. */
  constructor(readonly automation: Com<typeof IUIAutomation>) {
    this.hasTimeouts = scoped((own) => {
      const settings = own(automation.query(IUIAutomation2));
      if (!settings) return false;
      // Otherwise every pattern call takes the keyboard from the person.
      settings.invoke('put_AutoSetFocus', 0);
      settings.invoke('put_ConnectionTimeout', CONNECTION_TIMEOUT_MS);
      return settings.invoke('put_TransactionTimeout', TRANSACTION_TIMEOUT_MS) >= 0;
    });
    this.one = this.createRequest();
    this.subtree = this.createRequest();
    if (this.subtree.invoke('put_TreeScope', TREE_SCOPE.Subtree) < 0) this.dropSubtree();
    // A cache request filters by the control view too, so all ways show the same elements.
    this.view = take(IUIAutomationCondition, automation.get('get_ControlViewCondition'));
    this.walker = take(IUIAutomationTreeWalker, automation.get('CreateTreeWalker', this.view.pointer));
  }

  get cachesSubtrees(): boolean {
    return this.subtree !== undefined;
  }

  /** Without a cache. */
  fromWindow(hwnd: Hwnd): Promise<Element | undefined> {
    return this.element(this.automation.getAsync('ElementFromHandle', hwnd));
  }

  fromPoint(point: Point): Promise<Element | undefined> {
    return this.element(this.automation.getAsync('ElementFromPointBuildCache', packPoint(point), this.one.pointer));
  }

  focused(): Promise<Element | undefined> {
    return this.element(this.automation.getAsync('GetFocusedElementBuildCache', this.one.pointer));
  }

  refresh(element: Element): Promise<Element | undefined> {
    return this.element(element.getAsync('BuildUpdatedCache', this.one.pointer));
  }

  /** With all its descendants, in one request; undefined where the system does not offer that. */
  async withSubtree(element: Element): Promise<Element | undefined> {
    try {
      return await scopedAsync(async (own) => {
        const request = own(this.subtree?.retain());
        return request && this.element(element.getAsync('BuildUpdatedCache', request.pointer));
      });
    } catch (error) {
      if (!failedWith(error, HRESULT.E_NOTIMPL)) throw error;
      this.dropSubtree();
      return undefined;
    }
  }

  async children(element: Element): Promise<Element[]> {
    const [view, request] = [this.view.pointer, this.one.pointer];
    return takeElements(await unlessStuck(element.getAsync('FindAllBuildCache', TREE_SCOPE.Children, view, request)));
  }

  parent(element: Element): Promise<Element | undefined> {
    return this.step('GetParentElementBuildCache', element);
  }

  firstChild(element: Element): Promise<Element | undefined> {
    return this.step('GetFirstChildElementBuildCache', element);
  }

  nextSibling(element: Element): Promise<Element | undefined> {
    return this.step('GetNextSiblingElementBuildCache', element);
  }

  release(): void {
    this.dropSubtree();
    for (const object of [this.one, this.view, this.walker, this.automation]) object.release();
  }

  private step(step: Step, from: Element): Promise<Element | undefined> {
    return this.element(scopedAsync((own) => this.walker.getAsync(step, own(from.retain()).pointer, this.one.pointer)));
  }

  private async element(request: Promise<Buffer>): Promise<Element | undefined> {
    return adopt(IUIAutomationElement, await unlessStuck(request));
  }

  private createRequest(): Com<typeof IUIAutomationCacheRequest> {
    const request = take(IUIAutomationCacheRequest, this.automation.get('CreateCacheRequest'));
    // A property that this system does not know is refused, and then reads as absent.
    for (const id of Object.values(PROPERTY)) request.invoke('AddProperty', id);
    return request;
  }

  private dropSubtree(): void {
    this.subtree?.release();
    this.subtree = undefined;
  }
}
