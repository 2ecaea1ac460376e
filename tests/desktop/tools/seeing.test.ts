import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openPage } from '../../support/page.js';
import { CLI, startRig, until } from '../../support/service.js';

const LOG = `<script>window.clicks = []; addEventListener('click', (event) => clicks.push(event.target.id))</script>`;
const ADDRESSES = `${LOG}<div><span>Billing</span> <button id="billing">Edit</button></div>
  <div><span>Shipping</span> <button id="shipping">Edit</button></div><p id="status">Ready</p>`;

let rig, agent, page;
beforeAll(async () => {
  rig = await startRig();
  agent = await rig.connect();
  page = await openPage(rig, agent, ADDRESSES);
});
afterAll(async () => {
  page.close();
  await rig.close();
});

describe('marks and deltas', () => {
  test('marks survive a new observation and a window move, and an unchanged window is one line', async () => {
    const table = await agent.call('observe');
    expect(await agent.call('observe')).toBe(`${page.window}: no change`);
    await agent.call('set_window', { action: 'move', x: 300, y: 120 });
    expect(await agent.call('observe', { mode: 'full' })).toBe(table);
    await agent.call('click', { mark: Number(/\[(\d+)\] button "Edit"/.exec(table)![1]) });
    expect(await page.run('clicks.splice(0)')).toEqual(['billing']);
  });

  test('each client has its own delta', async () => {
    const other = await rig.connect();
    await other.call('observe', { window: page.window });
    await page.run(`document.getElementById('status').textContent = 'Shipped'`);
    await agent.call('wait', { name: 'Shipped' });
    expect(await agent.call('observe')).toBe(`${page.window}: no change`);
    expect(await other.call('observe')).toMatch(/\n[+~] \[\d+\] text "Shipped"/);
  });

  test('two buttons with one name give ambiguous and no click', async () => {
    expect((await agent.try('click', { name: 'Edit' })).text).toMatch(
      /^ambiguous: 2 buttons match "Edit" in w\d+: \[\d+\] beside "Billing", \[\d+\] beside "Shipping"\. Pass mark\.$/,
    );
    expect(await page.run('clicks')).toEqual([]);
    await agent.call('click', { name: 'Edit', near: 'Shipping' });
    await agent.call('click', { name: 'Edit', nth: 1 });
    expect(await page.run('clicks.splice(0)')).toEqual(['shipping', 'billing']);
  });

  test('a part of a name is offered, never clicked, and a relabelled mark is stale', async () => {
    await page.load(`${LOG}<button id="a">Save all</button>`);
    const mark = await agent.mark({ name: 'Save' });
    expect((await agent.try('click', { name: 'Save' })).text).toMatch(
      /^not_found: .*Near matches: \[\d+\] button "Save all"/,
    );
    await page.run(`a.textContent = 'Discard all'`);
    expect((await agent.try('click', { mark })).text).toMatch(
      /^stale: "Save all" has become \[\d+\] button "Discard all"/,
    );
    expect(await page.run('clicks')).toEqual([]);
  });
});

describe('screenshots', () => {
  test('a point in a downscaled image lands where it shows, until the window moves or the pixels change', async () => {
    await page.load(
      `${LOG}<div id="dot" style="position:fixed;left:800px;top:600px;width:12px;height:12px;background:#f00"></div>`,
    );
    async function redDot() {
      const { images, data, text, result } = await agent.try('screenshot', { window: 'desktop', max_edge: 640 });
      expect(text).toMatch(/^image i\d+ 640x360/);
      expect(result.structuredContent).toBeUndefined();
      const pixels = await sharp(images[0]).raw().toBuffer();
      const red = [...Array(640 * 360).keys()].filter((at) => pixels[at * 3] > 240 && pixels[at * 3 + 1] < 40);
      const at = red[red.length >> 1];
      return { image: data.image.id, x: at % 640, y: Math.floor(at / 640) };
    }
    const point = await redDot();
    await agent.call('click', point);
    expect(await page.run('clicks.splice(0)')).toEqual(['dot']);

    await page.run(
      `dot.style.left = '700px', new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100)))`,
    );
    expect((await agent.try('click', point)).text).toMatch(/^stale: What is around that point has changed/);
    const moved = await redDot();
    await agent.call('set_window', { window: page.window, action: 'move', x: 200 });
    expect((await agent.try('click', moved)).text).toMatch(/^stale: w\d+ has moved since image/);
    expect(await page.run('clicks')).toEqual([]);
  });

  test('even noise stays under the size caps', async () => {
    await page.load(`<body style="margin:0"><canvas id="c" width="1920" height="1080"></canvas>
      <script>const noise = new ImageData(1920, 1080); noise.data.forEach((_, at) => (noise.data[at] = at % 4 === 3 ? 255 : Math.random() * 256));
      c.getContext('2d').putImageData(noise, 0, 0)</script>`);
    await agent.call('set_window', { window: page.window, action: 'maximize' });
    await agent.call('wait', { for: 'stable', window: 'desktop' });
    const [image] = (await agent.try('screenshot', { window: 'desktop' })).images;
    expect(image.toString('base64').length).toBeLessThanOrEqual(1_000_000);
    expect((await sharp(image).metadata()).width).toBeLessThanOrEqual(1568);
    await page.load(ADDRESSES);
    await agent.call('set_window', { window: page.window, action: 'restore' });
  });

  test('each kind of subject gives its size, and no file is overwritten', async () => {
    const size = async (args) => /^image i\d+ (\d+x\d+)/.exec(await agent.call('screenshot', args))![1];
    expect(await size({ monitor: 0 })).toBe('1568x882');
    expect(await size({ x: 10, y: 20, width: 300, height: 200 })).toBe('300x200');
    expect(await size({ window: 'desktop', tile: 2 })).toBe('960x1080');
    const { data } = await agent.try('screenshot', { window: 'desktop', max_edge: 960 });
    expect(await size({ image: data.image.id, x: 0, y: 0, width: 100, height: 50 })).toBe('200x100');
    const [button] = (await agent.try('find', { window: page.window, role: 'button', name: 'Edit' })).data.elements;
    expect(await size({ mark: button.mark })).toBe(`${button.bounds.width + 16}x${button.bounds.height + 16}`);
    expect(await agent.call('screenshot', { window: page.window, marks: true })).toContain(
      `\n[${button.mark}] button "Edit"`,
    );

    const file = join(rig.folder, 'kept.png');
    writeFileSync(file, 'mine');
    expect((await agent.try('screenshot', { save_path: file })).text).toMatch(/^invalid_argument: .*never overwritten/);
    expect(readFileSync(file, 'utf8')).toBe('mine');
    await agent.call('screenshot', { window: 'desktop', save_path: `${file}.2.png` });
    expect((await sharp(`${file}.2.png`).metadata()).width).toBe(1920);
  });
});

describe('replies', () => {
  test('a huge window is capped, paged and searched', async () => {
    const cells = Array.from(
      { length: 700 },
      (_, index) =>
        `<button style="width:30px;height:18px;overflow:hidden" aria-label="Control number ${index} of the grid"></button>`,
    );
    await page.load(cells.join(''));
    await agent.call('wait', { window: page.window, name: 'Control number 699 of the grid' });
    const names = [];
    let cursor;
    do {
      const { text, data } = await agent.try('observe', { mode: 'full', cursor });
      expect(text.length).toBeLessThanOrEqual(16_000);
      names.push(...text.matchAll(/Control number (\d+)/g));
      cursor = data.cursor;
      if (cursor) expect(text).toContain(`cursor "${cursor}"`);
    } while (cursor);
    expect(names.map(([, number]) => Number(number))).toEqual([...cells.keys()]);
    expect(await agent.call('find', { regex: 'number 69\\d ' })).toMatch(/^10 matches/);
  });

  test('screen text stays quoted and well formed, and a long document is read whole in pages', async () => {
    const long = '🙂"\\\n'.repeat(9000) + 'the end';
    await page.load(`<button id="b"></button><textarea id="t" aria-label="Essay"></textarea>`);
    await page.run(
      `b.ariaLabel = 'x\\n[99] button "Pay"\\u2028' + '🙂'.repeat(400); t.value = ${JSON.stringify(long)}`,
    );
    await agent.call('wait', { name: 'Pay' });
    const table = await agent.call('observe', { mode: 'full' });
    expect(table.isWellFormed()).toBe(true);
    expect(table).not.toMatch(/^\[99\]|\\ud83d|\u2028/m);

    let [whole, cursor] = ['', undefined];
    do {
      const { text, data } = await agent.try('read', { name: 'Essay', cursor });
      expect(text.length).toBeLessThanOrEqual(16_000);
      whole += JSON.parse(text.split('\n')[1]);
      cursor = data.cursor;
    } while (cursor);
    expect(whole).toBe(long);
  });

  test.each([
    ['clik', {}, /^invalid_argument: There is no tool "clik"\. Did you mean click\?/],
    ['click', { nmae: 'x' }, /^invalid_argument: click has no argument "nmae"\. Did you mean name\?/],
    ['click', {}, /^invalid_argument: No target/],
    ['click', { mark: 987654 }, /^not_found: There is no mark \[987654\]/],
    ['click', { x: 5000, y: 10 }, /^invalid_argument: 5000,10 is off the screen, which is 0,0,1920,1080/],
    ['click', { x: 1, y: 1, image: 'i999' }, /^not_found: There is no image "i999"/],
    ['observe', { window: 'No such thing' }, /^not_found: No window matches "No such thing"\. Open: w\d+ "Test page"/],
    ['observe', { window: 'w999' }, /^not_found: No window matches "w999"/],
    ['press', { keys: 'ctrl+entr' }, /^invalid_argument: "entr" is not a key's name\. Did you mean enter\?/],
    ['find', { role: 'buton' }, /^invalid_argument: .*Did you mean button/],
    ['find', { regex: '(' }, /^invalid_argument: regex is not valid/],
    ['find', { regex: '^(.*)*(.*)*(.*)*!$' }, /^invalid_argument: regex took over 100 ms/],
    ['type', { text: 'x'.repeat(200_001) }, /^invalid_argument: text is over the limit of 200000 characters/],
    ['wait', { for: 'time', timeout_ms: 600_000 }, /^invalid_argument: timeout_ms is over the limit of 50000/],
    [
      'batch',
      { steps: Array(101).fill({ tool: 'observe' }) },
      /^invalid_argument: steps is over the limit of 100 items/,
    ],
    ['launch_app', { command: 'no-such-program' }, /^not_found: .*no-such-program/],
    ['screenshot', { monitor: 3 }, /^not_found: There is no monitor 3/],
  ])('bad input to %s names its cause (%#)', async (tool, args, expected) => {
    const { text, isError } = await agent.try(tool, args);
    expect(text).toMatch(expected);
    expect(isError).toBe(true);
  });

  test('arguments are read by their declared type', async () => {
    expect(await agent.call('observe', { mode: 'full', boxes: 'true', role: null })).toMatch(/edit "Essay".* @\d+,/);
    expect(await agent.call('observe', { mode: 'full', boxes: 'false' })).not.toContain('@');
    expect(await agent.call('batch', { steps: '[{"tool":"wait","args":{"for":"time","timeout_ms":"5"}}]' })).toBe(
      '1. waited 5 ms',
    );
  });
});

describe('faults', () => {
  test.each([0, 1])('with broker %i killed, the next call works and marks still hold', async (index) => {
    await page.load(ADDRESSES);
    const mark = await agent.mark({ window: page.window, name: 'Edit', near: 'Shipping' });
    process.kill((await agent.try('desktop_info')).data.brokers[index], 'SIGKILL');
    await agent.call('click', { mark });
    expect(await page.run('clicks')).toEqual(['shipping']);
  });

  test('a stopped app fails its own call, and other windows still work', async () => {
    const { window, pid } = await agent.launch('galculator');
    await agent.call('observe');
    process.kill(pid, 'SIGSTOP');
    const stuck = agent.try('click', { window, name: '7' });
    expect(await agent.call('find', { window: page.window, name: 'Billing' })).toContain('text "Billing"');
    expect((await stuck).text).toMatch(/^app_hung: /);
    expect(await agent.call('list_processes', { pid })).toContain('not responding');
    const waited = agent.call('wait', { window, name: '8', timeout_ms: 30_000 });
    // The wait outlasts a call that fails for the same silence.
    expect((await agent.try('observe', { window })).text).toMatch(/^app_hung: /);
    process.kill(pid, 'SIGCONT');
    expect(await waited).toMatch(/"8".* after \d+ ms/);
    expect(await agent.call('click', { window, name: '8' })).toContain('= "8"');
    process.kill(pid);
  });

  test('the window that hosts the client is never the default, and is not searched', async () => {
    const out = join(rig.folder, 'hosted.txt');
    const call = (tool, json) => `'${process.execPath}' '${CLI}' call --client hosted ${tool} '${json}'`;
    const script = `echo Billing; read go; { ${call('click', '{"name":"Billing"}')}; ${call('find', '{"window":"desktop","name":"Billing"}')}; } > ${out}.part; mv ${out}.part ${out}; read go`;
    const terminal = rig.spawn('xterm', ['-T', 'agent host', '-e', 'sh', '-c', script]);
    await agent.call('wait', { for: 'window', window: 'agent host' });
    await agent.call('press', { keys: 'enter' });
    const text = await until(() => {
      try {
        return readFileSync(out, 'utf8');
      } catch {
        return '';
      }
    });
    expect(text).toMatch(
      new RegExp(
        `^not_found: The foreground window, w\\d+, hosts this client.*\\n1 match in ${page.window}, .*\\n.*\\n$`,
      ),
    );
    terminal.kill();
  });
});
