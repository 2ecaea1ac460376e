import type { NativeWindow } from '../../../contract/display.js';
import type { App } from '../../atspi/bus/app.js';
import { Bus } from '../../atspi/bus/bus.js';

/** The accessibility bus, for what a compositor does not tell of windows. */
export class Apps {
  private connecting: Promise<Bus> | undefined;

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  async bus(): Promise<Bus> {
    const attempt = (this.connecting ??= Bus.connect(this.env, () => undefined));
    const bus = await attempt.catch(() => undefined);
    if (this.connecting === attempt && (bus?.lost ?? true)) this.connecting = undefined;
    return attempt;
  }

  async of({ pid, app }: Pick<NativeWindow, 'pid' | 'app'>): Promise<App[]> {
    return (await this.bus()).appsOf(pid, app || 'The app');
  }

  close(): void {
    void this.connecting?.then(
      (bus) => bus.close(),
      () => undefined,
    );
  }
}

/** Something that an app is asked again and again. One that is busy or hung leaves its last answer standing. */
export class Inquiry<T> {
  private running: Promise<unknown> | undefined;
  private overdue = false;

  constructor(public answer: T) {}

  async renew(ask: () => Promise<T>, patienceMs: number): Promise<T> {
    if (this.overdue) return this.answer;
    this.running ??= ask()
      .then((answer) => (this.answer = answer))
      .catch(() => undefined)
      .finally(() => ([this.running, this.overdue] = [undefined, false]));
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise((resolve) => (timer = setTimeout(() => resolve((this.overdue = true)), patienceMs)));
    await Promise.race([this.running, late]);
    clearTimeout(timer);
    return this.answer;
  }
}
