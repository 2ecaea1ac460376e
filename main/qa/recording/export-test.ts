import { basename } from 'node:path';
import { without, type Args } from './args.js';
import { QUERY_KEYS, queryOf, type Query } from './durable-target.js';
import { portablePath, type Step, type StepWindow } from './recording.js';
import { READY_MS } from './retry.js';
import { expand, variablesIn } from './variables.js';

/** How an exported test is known, before it is overwritten. */
export const EXPORT_SIGN = '// Exported by Deskhand from ';

const MATCHERS: Record<string, string> = {
  visible: 'toBeVisible',
  gone: 'toBeGone',
  in_view: 'toBeInView',
  enabled: 'toBeEnabled',
  disabled: 'toBeDisabled',
  checked: 'toBeChecked',
  unchecked: 'not.toBeChecked',
  focused: 'toBeFocused',
  selected: 'toBeSelected',
};

/** For each tool with a method of its own: the method, and the arguments that it takes before its options. */
const ON_LOCATOR: Record<string, string[]> = {
  click: ['click'],
  type: ['fill', 'text'],
  act: ['act', 'action'],
  scroll: ['scroll'],
  menu: ['menu', 'path'],
};
const ON_WINDOW: Record<string, string[]> = {
  type: ['type', 'text'],
  press: ['press', 'keys'],
  menu: ['menu', 'path'],
  scroll: ['scroll'],
  fill_form: ['fillForm', 'fields'],
  close_window: ['close'],
};

/** A string as source code. It stays text, whatever it holds. */
function literal(text: string): string {
  const inside = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\(.)|['\u2028\u2029]/g, (all, escaped?: string) => {
      if (escaped !== undefined) return escaped === '"' ? '"' : all;
      return all === "'" ? "\\'" : `\\u${all.charCodeAt(0).toString(16)}`;
    });
  return `'${inside}'`;
}

/** A value as source code, with each variable read from the environment. */
function code(value: unknown): string {
  if (typeof value === 'string') {
    const pieces = value.split(/(?<!\$)(\$\{\w+\})/).filter(Boolean);
    const piece = (text: string): string => {
      const [name] = variablesIn(text);
      return name === undefined ? literal(expand(text, String)) : `variable(${literal(name)})`;
    };
    return pieces.map(piece).join(' + ') || "''";
  }
  if (Array.isArray(value)) return `[${value.map(code).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  const fields = entries.map(([key, item]) => `${/^[a-z]\w*$/i.test(key) ? key : `[${literal(key)}]`}: ${code(item)}`);
  return fields.length === 0 ? '{}' : `{ ${fields.join(', ')} }`;
}

function invoke(method: string, leading: unknown[], options: Args): string {
  const parts = [...leading.map(code), code(options)];
  return `${method}(${(parts.at(-1) === '{}' ? parts.slice(0, -1) : parts).join(', ')})`;
}

function locator(window: string, query: Query & { exact?: unknown }): string {
  const { role, name, ...rest } = query;
  if (role !== undefined) return `${window}.${invoke('getByRole', [role], { name, ...rest })}`;
  return `${window}.${name === undefined ? invoke('locator', [], rest) : invoke('getByText', [name], rest)}`;
}

class Script {
  readonly lines: string[] = [];
  private readonly windows = new Map<string, string>();

  add(step: Step): void {
    if (step.note) this.lines.push(`// ${literal(step.note).slice(1, -1)}`);
    const { tool, args } = step;
    if (tool === 'launch_app' && step.window) {
      const call = `await desktop.${invoke('launchApp', [args.command, args.args ?? []], without(args, 'command', 'args'))}`;
      return void this.declare(step.window, call);
    }
    const spec = step.window ?? args.window;
    const isOnDesktop = spec === undefined && !QUERY_KEYS.some((key) => key in args) && tool !== 'baseline';
    this.lines.push(
      `await ${isOnDesktop ? `desktop.${invoke('call', [tool], args)}` : this.inWindow(step, this.window(spec))};`,
    );
  }

  private inWindow(step: Step, window: string): string {
    const { tool, origin, to } = step;
    const query = queryOf(step.args);
    const named = Object.keys(query).length > 0;
    const args = without(step.args, 'window', 'exact', ...QUERY_KEYS);
    const subject = named ? locator(window, { ...query, exact: step.args.exact }) : window;
    const drop = to && locator(step.to_window ? this.window(step.to_window) : window, to);
    if (origin) {
      const anchor = Object.keys(origin).length > 0 ? locator(window, origin) : window;
      const options = code({ ...query, ...args });
      return `${anchor}.callFromCorner(${code(tool)}, ${options}${drop ? `, ${drop}` : ''})`;
    }
    if (drop && named) return `${subject}.dragTo(${[drop, code(args)].filter((part) => part !== '{}').join(', ')})`;
    const matcher = matcherOf(tool, args, named);
    if (matcher) return `expect(${subject}).${matcher}`;
    const methods = named ? ON_LOCATOR : ON_WINDOW;
    const namesSecret = [args, ...(Array.isArray(args.fields) ? (args.fields as Args[]) : [])].some(
      (each) => 'secret' in each,
    );
    const hasMethod = Object.hasOwn(methods, tool) && args.x === undefined && !namesSecret;
    const [method, ...leading] = hasMethod ? methods[tool]! : [];
    if (!method) return `${subject}.${invoke('call', [tool], args)}`;
    const values = leading.map((key) => args[key]);
    return `${subject}.${invoke(method, values, without(args, ...leading))}`;
  }

  private window(spec: unknown): string {
    if (typeof spec !== 'object' || spec === null) return `desktop.window(${spec === undefined ? '' : code(spec)})`;
    const { app, title, alias } = spec as StepWindow;
    const lookUp = `desktop.window(${code({ app, title })})`;
    return alias === undefined ? lookUp : (this.windows.get(alias) ?? this.declare(spec, lookUp));
  }

  private declare({ alias = '', app = '' }: StepWindow, value: string): string {
    const words = (alias || app).toLowerCase().match(/[a-z][a-z0-9]*/g) ?? ['app'];
    const stem = `${words.map((word, index) => (index === 0 ? word : word[0]!.toUpperCase() + word.slice(1))).join('')}Window`;
    let name = stem;
    for (let count = 2; this.lines.some((line) => line.startsWith(`const ${name} `)); count++) name = stem + count;
    this.windows.set(alias, name);
    this.lines.push(`const ${name} = ${value};`);
    return name;
  }
}

function matcherOf(tool: string, args: Args, named: boolean): string | undefined {
  if (tool === 'baseline' && args.action === 'compare')
    return invoke('toMatchBaseline', [args.id], without(args, 'action', 'id'));
  // Unlike a call, this expectation needs no open window.
  if (tool === 'wait' && args.for === 'gone' && (args.regex ?? args.x ?? args.new) === undefined)
    return invoke('toBeGone', [], { timeout_ms: args.timeout_ms ?? READY_MS });
  if (tool !== 'assert') return undefined;
  const { is, value, contains, ...options } = args;
  if ([is, value, contains].filter((claim) => claim !== undefined).length > 1) return undefined;
  if (named && value !== undefined) return invoke('toHaveValue', [value], options);
  if (named && contains !== undefined) return invoke('toContainText', [contains], options);
  const state = typeof is === 'string' ? is : 'visible';
  return Object.hasOwn(MATCHERS, state) ? invoke(MATCHERS[state]!, [], options) : undefined;
}

/** A recording as a Playwright test, to be saved at `file`. `baselines` is the folder of those steps that name none. */
export function exportTest(steps: readonly Step[], recording: string, file: string, baselines: string): string {
  const script = new Script();
  for (const step of steps) {
    const folder =
      step.tool === 'baseline' ? portablePath((step.args.folder as string | undefined) ?? baselines, file) : undefined;
    script.add(folder ? { ...step, args: { ...step.args, folder } } : step);
  }
  const expects = script.lines.some((line) => line.startsWith('await expect('));
  const imports = [expects && 'expect', 'test', variablesIn(steps).length > 0 && 'variable'].filter(Boolean);
  const name = basename(recording);
  return `${EXPORT_SIGN}${literal(name)}.
import { ${imports.join(', ')} } from 'deskhand/playwright';

test(${literal(name.replace(/\.[^.]*$/, ''))}, async ({ desktop }) => {
${script.lines.map((line) => `  ${line}`).join('\n')}
});
`;
}
