import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CreateMessageRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { containsRect, inflate, translate } from '../../../native/contract/geometry.js';
import { openPage, type Page } from '../../support/page.js';
import { type Agent, type Rig, startRig, until } from '../../support/service.js';

const PAGE = `<body style="font: 16px sans-serif"><h1>Orders</h1>
  <p id="note">Unsaved changes</p><p id="total" style="width: fit-content">Total: 42.50 due</p>
  <p><label>Customer <input id="customer" value="Ada" style="font-size: 16px"></label></p>
  <p><label>Key <input type="password" value="hunter2"></label></p>
  <p><label><input type="checkbox" id="paid"> Paid</label> <button id="send" disabled>Send</button></p>
  <p><button>Edit</button> <button>Edit</button></p>
  <h2 id="clock" style="width: fit-content">Time 10:00:00</h2>
  <p style="margin-top: 2000px">Small print</p>`;

let rig: Rig;
let agent: Agent;
let page: Page;
const check = (args: object) => agent.try('assert', { window: page.window, timeout_ms: 0, ...args });
const baseline = (action: string, id?: string, args: object = {}) =>
  agent.try('baseline', { action, id, window: page.window, ...args });

beforeAll(async () => {
  rig = await startRig();
  agent = await rig.connect();
  page = await openPage(rig, agent, PAGE);
  await agent.call('assert', { window: page.window, name: 'Orders', role: 'heading', timeout_ms: 30_000 });
});
afterAll(async () => {
  page?.close();
  await rig?.close();
});

describe('assert', () => {
  it.each([
    { name: 'Total: 42.50' },
    { name: 'Small print' },
    { name: 'Customer', value: 'Ada' },
    { name: 'Customer', contains: 'd', is: 'enabled' },
    { name: 'Send', is: 'disabled' },
    { name: 'Paid', is: 'unchecked' },
    { name: 'Cancel', role: 'button', is: 'gone' },
    {},
  ])('passes %j', async (args) => {
    expect((await check(args)).text).toMatch(/^passed: /);
  });

  it.each([
    [{ name: 'Saved' }, /Unsaved changes/],
    [{ name: 'Total: 42' }, /Total: 42.50 due/],
    [{ name: 'Total', exact: true }, /nothing matches/],
    [{ name: 'Small print', is: 'in_view' }, /offscreen/],
    [{ name: 'Customer', value: 'ada' }, /edit "Customer" = "Ada"/],
    [{ name: 'Send', is: 'enabled' }, /button "Send" disabled/],
    [{ name: 'Paid', is: 'checked' }, /checkbox "Paid"/],
    [{ name: 'Orders', role: 'heading', is: 'unchecked' }, /heading "Orders"/],
    [{ name: 'Orders', is: 'gone' }, /heading "Orders"/],
    [{ name: 'Orders', is: 'gone', window: 'Misspelt' }, /No window matches/],
    [{ name: 'Edit', is: 'enabled' }, /^ambiguous/],
    [{ name: 'Key', value: 'x' }, /^unsupported.*password/],
    [{ window: undefined }, /^invalid_argument/],
  ])('fails %j and shows what was there', async (args, shown) => {
    expect(await check(args)).toMatchObject({ isError: true, text: expect.stringMatching(shown) });
  });

  it('retries until the app catches up', async () => {
    await page.run('setTimeout(() => { paid.checked = true; note.remove() }, 500)');
    expect((await check({ name: 'Paid', is: 'checked', timeout_ms: 20_000 })).text).toMatch(/^passed/);
    expect((await check({ name: 'Unsaved changes', is: 'gone', timeout_ms: 20_000 })).text).toMatch(/^passed/);
  });
});

describe('assert_visual', () => {
  const question = () => ({ window: page.window, description: 'A heading says Orders' });

  it('hands the image and the question to a client that has no sampling, and fails a batch', async () => {
    const { text, images } = await agent.try('assert_visual', question());
    expect(text).toMatch(/^unverified: .*A heading says Orders/);
    expect(text).not.toMatch(/pass/);
    expect(images).toHaveLength(1);
    expect((await agent.try('batch', { steps: [{ tool: 'assert_visual', args: question() }] })).isError).toBe(true);
  });

  it("goes by the model's answer, and takes an unclear one for none", async () => {
    const sampler = await rig.connect({ capabilities: { sampling: {} } });
    let answer = '';
    sampler.client.setRequestHandler(CreateMessageRequestSchema, ({ params }) => {
      expect(JSON.stringify(params.messages)).toMatch(/image\/png.*A heading says Orders/);
      return { model: 'stand-in', role: 'assistant', content: { type: 'text', text: answer } };
    });
    for (const [said, reply] of [
      ['**Yes.** It does.', /^passed/],
      ['NO. It says Invoices.', /^expectation_failed.*Invoices/],
      ['Yes and no.', /^unverified/],
    ] as const) {
      answer = said;
      expect((await sampler.try('assert_visual', question())).text).toMatch(reply);
    }
  });
});

describe('baseline', () => {
  it('passes whether the caret is on or off, and fails on a typed "l"', async () => {
    await agent.call('click', { window: page.window, name: 'Customer' });
    // The blink is held in each of its phases, so that both are sure to be compared.
    const caret = (colour: string) =>
      page.run(
        `customer.style.cssText += 'caret-animation: manual; caret-color: ${colour}', new Promise(requestAnimationFrame)`,
      );
    await caret('transparent');
    await baseline('save', 'caret');
    const picture = async () => (await agent.try('screenshot', { window: page.window })).images[0]!;
    const without = await picture();
    expect((await baseline('compare', 'caret', { timeout_ms: 0 })).text).toMatch(/^passed/);
    await caret('black');
    await until(async () => !(await picture()).equals(without), 'the caret');
    expect((await baseline('compare', 'caret', { timeout_ms: 0 })).text).toMatch(/^passed/);
    await caret('transparent');
    await agent.call('type', { window: page.window, text: 'l' });
    expect((await baseline('compare', 'caret', { timeout_ms: 0 })).isError).toBe(true);
  });

  it('sees through a tooltip', async () => {
    const app = await agent.launch('galculator');
    onTestFinished(() => void process.kill(app.pid));
    const nine = { window: 'galculator', name: '9', role: 'button' };
    await agent.call('pointer', { window: 'galculator', action: 'hover', role: 'edit' });
    await baseline('save', 'nine', nine);
    const [{ bounds }] = (await agent.try('find', { ...nine, boxes: true })).data.elements;
    const picture = async () => (await agent.try('screenshot', { window: 'desktop', ...bounds })).images[0]!;
    const bare = await picture();
    await agent.call('pointer', { window: 'galculator', action: 'hover', name: 'MS' });
    await until(async () => !(await picture()).equals(bare), 'the tooltip');
    expect((await baseline('compare', 'nine', { ...nine, timeout_ms: 0 })).text).toMatch(/^passed/);
  });

  it('passes with a masked clock in a moved window, and boxes one changed label', async () => {
    const folder = join(rig.folder, 'committed');
    await page.run(`setInterval(() => (clock.textContent = 'Time 10:' + String(Date.now()).slice(-4)), 50)`);
    await agent.call('assert', { name: 'Time 10:00:00', role: 'heading', is: 'gone' });
    expect((await baseline('save', 'unmasked', { timeout_ms: 0 })).text).toMatch(/keeps changing.*\n.*heading "Time/);
    expect((await baseline('save', 'orders', { folder, masks: [{ name: 'Time', role: 'heading' }] })).text).toMatch(
      /1 mask, in [^\n]*$/,
    );
    expect(readdirSync(folder).sort()).toEqual(['orders.baseline.json', 'orders.png']);
    await agent.call('set_window', { window: page.window, action: 'move', x: 300, y: 120 });
    expect((await baseline('compare', 'orders', { folder })).text).toMatch(/^passed/);

    await page.run(`total.textContent = 'Total: 43.50 due'`);
    const { elements, windows } = (await check({ name: 'Total: 43.50 due', timeout_ms: 20_000 })).data;
    await agent.try('wait', { for: 'stable', ...elements[0].bounds });
    const { text, data, images } = await baseline('compare', 'orders', { folder, timeout_ms: 0 });
    expect(text).toMatch(/^expectation_failed: .* 1 region .*\nchanged @.* text "Total: 43.50 due"/);
    const label = translate(elements[0].bounds, -windows[0].bounds.x, -windows[0].bounds.y);
    expect(containsRect(inflate(label, 2), data.regions[0])).toBe(true);
    const pixels = await sharp(images[0]).removeAlpha().raw().toBuffer();
    expect(pixels.some((red, at) => at % 3 === 0 && red > 200 && pixels[at + 1]! < 60)).toBe(true);
    if (process.env.DESKHAND_PICTURES) writeFileSync(join(process.env.DESKHAND_PICTURES, 'diff.png'), images[0]!);

    expect((await baseline('compare', 'orders', { folder, masks: [label] })).text).toMatch(/^passed/);
    expect((await baseline('list', undefined, { folder })).data.baselines).toEqual(['orders']);
  });

  it('of one element outlives a resize, and that of the window says why it does not', async () => {
    const heading = { name: 'Send', role: 'button' };
    await baseline('save', 'send', heading);
    await agent.call('set_window', { window: page.window, action: 'move', width: 700, height: 600 });
    expect((await baseline('compare', 'send', { ...heading, timeout_ms: 20_000 })).text).toMatch(/^passed/);
    expect((await baseline('compare', 'caret', { timeout_ms: 0 })).text).toMatch(
      /It is 700x600, and baseline "caret" is/,
    );
  });

  it('stays in its folder, and overwrites only a baseline, when asked', async () => {
    const folder = join(rig.folder, 'kept');
    const subject = { folder, name: 'Send', role: 'button' };
    mkdirSync(folder);
    for (const id of ['../out', '..', 'a/b', 'a\\b', '/tmp/x', 'C:x', 'nul', '.hidden', 'a\0b'])
      expect((await baseline('save', id, subject)).text).toMatch(/^invalid_argument: .*cannot name a baseline/);
    symlinkSync(join(rig.folder, 'out.png'), join(folder, 'link.png'));
    expect((await baseline('save', 'link', { ...subject, overwrite: true })).text).toMatch(/is a link/);
    expect(existsSync(join(rig.folder, 'out.png'))).toBe(false);

    writeFileSync(join(folder, 'photo.png'), 'mine');
    expect((await baseline('save', 'photo', { ...subject, overwrite: true })).text).toMatch(/is not a baseline/);
    expect(readFileSync(join(folder, 'photo.png'), 'utf8')).toBe('mine');
    expect((await baseline('save', 'once', subject)).isError).toBe(false);
    expect((await baseline('save', 'once', subject)).text).toMatch(/exists. Pass overwrite/);
    expect((await baseline('save', 'once', { ...subject, overwrite: true })).isError).toBe(false);
    expect((await baseline('compare', 'onse', subject)).text).toMatch(/^not_found.*Did you mean once/);
  });
});
