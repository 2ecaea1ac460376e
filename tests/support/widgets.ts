// Every kind of widget in a browser, set in one call and graded by the page's own state.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Browser, openPage } from './page.js';
import { startRig } from './service.js';

const PATTERNS = ['patterns', 'grids']
  .map((name) => readFileSync(new URL(`../fixtures/widgets/${name}.js`, import.meta.url), 'utf8'))
  .join(';');
const PORTS = JSON.stringify(['Bergen', 'Cadiz', 'Dover', 'Genoa', 'Haifa', 'Hamburg', 'Hanko', 'Kiel', 'Oslo']);
const VALUES = '[...document.querySelectorAll("input, textarea")].map((each) => each.value)';

export function widgetSuite(browser: Browser) {
  let rig, agent, page;
  let loads = 0;
  beforeAll(async () => {
    rig = await startRig();
    agent = await rig.connect();
    page = await openPage(rig, agent, '', 'Widgets', browser);
  });
  afterAll(async () => {
    page?.close();
    await rig.close();
  });
  const show = async (html: string) => {
    const name = `Page ${++loads}`;
    await page.load(
      `<body><script>history.scrollRestoration = 'manual'; scrollTo(0, 0)</script>${html}<h6 style="position: fixed; right: 20px; bottom: 0">${name}</h6>`,
    );
    await agent.call('wait', { window: page.window, for: 'element', name, timeout_ms: 20_000 });
  };
  const patterns = (script: string) => show(`<script>${PATTERNS};${script}</script>`);
  const call = async (tool: string, args: object) => (await agent.try(tool, { window: page.window, ...args })).text;
  const fill = (values: Record<string, string>) =>
    call('fill_form', { fields: Object.entries(values).map(([name, value]) => ({ name, value })) });
  const filled = async (values: Record<string, string>) =>
    expect(await fill(values)).toMatch(/^filled \d+ fields?: confirmed/);
  const held = () => page.run('held');

  test('dates and times take ISO values, and read back as one', async () => {
    await show(`<label>Arrival <input type="date" value="2030-01-31"></label><label>Hour <input type="time"></label>
      <p><label>Period <input type="month"></label><p><label>Start <input type="datetime-local"></label>
      <p><input aria-label="Paid" placeholder="DD/MM/YYYY">
      <fieldset><legend>Born</legend><input aria-label="Day"><input aria-label="Month"><input aria-label="Year"></fieldset>`);
    const values = { Arrival: '2031-11-23', Hour: '17:45', Period: '2031-04', Start: '2032-02-29T00:00' };
    await filled({ ...values, Paid: '2031-03-04', Born: '1984-07-09' });
    expect(await page.run(VALUES)).toEqual([...Object.values(values), '04/03/2031', '09', '07', '1984']);
    expect(await call('observe', { mode: 'full' })).toMatch(/"Arrival" = "2031-11-23"[^]*"Hour" = "17:45"/);
    expect(await fill({ Arrival: '2031-02-30' })).toMatch(/^invalid_argument/);
    expect(await call('type', { name: 'Hour', text: '12:05' })).toMatch(/: confirmed/);
    expect((await page.run(VALUES)).slice(0, 2)).toEqual(['2031-11-23', '12:05']);
  });

  test('ranges answer to keys or to a drag', async () => {
    await patterns(`range('Volume'); range('Fine', { max: 5000 }); range('Tilt', { keys: false }); spinDate();
      range('Guests', { role: 'spinbutton', max: 9, now: 1 }); range('Coarse', { step: 5 });
      range('Size', { max: 3, now: 2, texts: ['Tiny', 'Small', 'Medium', 'Large'] });
      document.write('<input type="range" aria-label="Plain" oninput="held.Plain = +value">')`);
    await filled({
      Volume: '73',
      Fine: '1234',
      Tilt: '61',
      Sailing: '2031-11-23',
      Guests: '4',
      Size: 'Tiny',
      Plain: '8',
    });
    const values = { Volume: 73, Fine: 1234, Tilt: 61, Year: 2031, Month: 11, Day: 23, Guests: 4, Size: 0, Plain: 8 };
    expect(await held()).toEqual({ ...values, Coarse: 20 });
    expect(await fill({ Size: 'Huge' })).toMatch(/^not_found[^]*"Tiny", "Small", "Medium", "Large"/);
    expect(await fill({ Volume: '101' })).toMatch(/^invalid_argument/);
    expect(await fill({ Coarse: '42' })).toMatch(/^expectation_failed[^]*holds "40"/);
    expect(await held()).toMatchObject(values);
  });

  test('two thumbs are set in an order that works', async () => {
    await patterns('thumbs()');
    await filled({ Price: '40..60' });
    expect(await held()).toEqual({ Lowest: 40, Highest: 60 });
    await filled({ Lowest: '70', Highest: '90' });
    expect(await held()).toEqual({ Lowest: 70, Highest: 90 });
  });

  test('combo boxes take an option, and keep their value when it is missing', async () => {
    await patterns(
      `combo('From', 'select', ${PORTS}); combo('Via', 'button', ${PORTS}); combo('To', 'edit', ${PORTS}, 600)`,
    );
    await filled({ From: 'Oslo', Via: 'Dover', To: 'Hamburg' });
    const values = { From: 'Oslo', Via: 'Dover', To: 'Hamburg' };
    expect(await held()).toEqual(values);
    expect(await fill({ From: 'Keel' })).toMatch(/^not_found[^]*"Kiel"/);
    expect(await fill({ To: 'Havana' })).toMatch(/^not_found[^]*"Haifa"/);
    expect(await held()).toEqual(values);
    expect(await page.run(VALUES)).toEqual(['Hamburg']);
  });

  test('lists, radio groups, tabs and selects are set by their label', async () => {
    await patterns(`oneOf('Port', 'listbox', 'option', ${PORTS}); oneOf('Calls', 'listbox', 'option', ['Tea', 'Rice', 'Salt'], true);
      oneOf('Deck', 'radiogroup', 'radio', ['Upper', 'Lower']); oneOf('View', 'tablist', 'tab', ['Map', 'Table']);
      document.write('<label>Ship <select><option>Gull<option>Sea Swallow</select></label>')`);
    await filled({ Port: 'Kiel', Calls: 'Rice, Salt', Deck: 'Lower', View: 'Table' });
    expect(await fill({ Port: 'Rome' })).toMatch(/^not_found/);
    expect(await fill({ Ship: 'Swallow' })).toMatch(/^not_found[^]*"Sea Swallow"/);
    expect(await held()).toEqual({ Port: 'Kiel', Calls: 'Rice,Salt', Deck: 'Lower', View: 'Table' });
    expect(await page.run('document.querySelector("select").value')).toBe('Gull');
  });

  test('toggles reach any of their states', async () => {
    await patterns(`toggle('All', 'checkbox', ['mixed', 'true', 'false']); toggle('Some', 'checkbox', ['true', 'false', 'mixed']);
      toggle('Lights', 'switch', ['false', 'true']); toggle('Mute', 'button', ['false', 'true'], 'aria-pressed')`);
    await filled({ All: 'false', Some: 'mixed', Lights: 'true', Mute: 'true' });
    expect(await fill({ Lights: 'mixed' })).toMatch(/^expectation_failed/);
    expect(await held()).toEqual({ All: 'false', Some: 'mixed', Lights: 'true', Mute: 'true' });
  });

  test('a hidden input is ticked through its styled label', async () => {
    const box = 'position: absolute; left: 0; margin: 0; width: 20px; height: 20px';
    await show(`<p><label style="position: relative; padding-left: 30px"><input type="checkbox" style="${box}; opacity: 0; z-index: -1"><span style="${box}; background: #ccc"></span>Wrapped</label>
      <p><label><input type="checkbox" style="position: absolute; width: 1px; height: 1px; clip: rect(0, 0, 0, 0)">Clipped</label>
      <p><input id="a" type="checkbox" style="position: absolute; left: -9999px"><label for="a">Away</label>
      <p><input id="b" type="checkbox" style="opacity: 0; width: 0; height: 0"><label for="b">Flat</label>`);
    const ticks = () => page.run('[...document.querySelectorAll("input")].map((each) => each.checked)');
    for (const name of ['Wrapped', 'Clipped', 'Away', 'Flat'])
      expect(await call('click', { name })).toMatch(/: confirmed/);
    expect(await ticks()).toEqual([true, true, true, true]);
    await filled({ Wrapped: 'false', Clipped: 'true', Away: 'false' });
    expect(await ticks()).toEqual([false, true, false, true]);
  });

  test('trees fold and take a path, and nested menus are followed', async () => {
    await patterns(`menubar({ Cargo: { Load: { Tea: 0, Rice: 0 }, Count: 0 } });
      tree('Files', { Logs: { Old: 0 }, Reports: { Spring: { Old: 0 } } })`);
    expect(await call('act', { name: 'Logs', action: 'expand' })).toMatch(/: confirmed/);
    expect((await held()).Logs).toBe(true);
    await filled({ Files: 'Reports > Spring > Old' });
    expect(await call('act', { name: 'Logs', action: 'collapse' })).toMatch(/: confirmed/);
    expect(await call('menu', { path: 'Cargo > Load > Salt' })).toMatch(/^not_found.*"Tea", "Rice"/);
    expect(await call('menu', { path: 'Cargo > Load > Rice' })).toMatch(/: confirmed/);
    expect(await held()).toMatchObject({ Logs: false, Files: 'Reports/Spring/Old', menu: 'Cargo/Load/Rice' });
  });

  test('a date picker takes an ISO date, typed in its format or picked from its calendar', async () => {
    await patterns(`datePicker('Arrival', 'typed'); datePicker('Leaving', 'parsed'); datePicker('Paid', 'picked');
      datePicker('Due', 'picked')`);
    await filled({ Arrival: '2031-11-23', Leaving: '2029-03-04', Paid: '2031-04-30', 'Choose Due': '2030-02-01' });
    expect(await fill({ Paid: '2031-04-05' })).toMatch(/^not_found[^]*does not offer 2031-04-05/);
    expect(await held()).toEqual({
      Arrival: '2031-11-23',
      Leaving: '2029-03-04',
      Paid: '2031-04-30',
      Due: '2030-02-01',
    });
  });

  test("a grid's cell is edited, and a tree grid folds and takes a path", async () => {
    await patterns(`grid('Stock', ['Part', 'Count'], [['bolt', '40'], ['nut', '7']]);
      treegrid('Mail', { Inbox: { Spring: { Hello: 0 } }, Sent: { Bye: 0 } })`);
    expect(await call('type', { name: '7', text: '19' })).toMatch(/: confirmed/);
    expect(await call('type', { name: 'nut', text: 'pin' })).not.toMatch(/: confirmed/);
    await filled({ Mail: 'Inbox > Spring > Hello' });
    expect(await call('act', { name: 'Sent', action: 'expand' })).toMatch(/: confirmed/);
    expect(await call('act', { name: 'Spring', action: 'collapse' })).toMatch(/: confirmed/);
    const Stock = [
      ['bolt', '40'],
      ['nut', '19'],
    ];
    expect(await held()).toEqual({ Stock, Mail: 'Inbox/Spring/Hello', Inbox: true, Spring: false, Sent: true });
  });

  test('a disclosure, a toolbar, a splitter and a menu button each take one call', async () => {
    await patterns(`disclosure('Notes', 'Tea'); disclosure('Terms', 'Salt'); pressedOne('Align', ['Left', 'Right']);
      splitter('Panes'); menuButton('Actions', { Copy: 'menuitem', Wrap: 'menuitemcheckbox', Serif: 'menuitemradio' })`);
    await filled({ Notes: 'true', Terms: 'false', Align: 'Right', Panes: '44' });
    for (const item of ['Serif', 'Wrap'])
      expect(await call('menu', { path: `Actions > ${item}` })).toMatch(/: confirmed/);
    expect(await held()).toEqual({ Notes: true, Align: 'Right', Panes: 44, Actions: ['Serif', 'Wrap'] });
  });

  test('a link, a carousel, a sortable table and an alert dialog answer to a click', async () => {
    await show(`<script>var held = []</script><span role="link" tabindex="0" onclick="held.push('link'); textContent = 'Read'">Terms</span>
      <section aria-roledescription="carousel" aria-label="Ships"><button onclick="held.push((slide.textContent = 'Swallow'))">Next slide</button><p id="slide">Gull</section>
      <table><tr><th aria-sort="none"><button onclick="held.push((parentNode.ariaSort = 'ascending')); textContent = 'Port ▲'">Port</button><tr><td>Kiel</table>
      <button onclick="ask.showModal()">Discard</button>
      <dialog id="ask" role="alertdialog" aria-label="Sure?"><button onclick="held.push('kept'); ask.close()">Keep</button></dialog>`);
    for (const name of ['Terms', 'Next slide', 'Port', 'Discard', 'Keep'])
      expect(await call('click', { name })).toMatch(/: confirmed/);
    expect(await held()).toEqual(['link', 'Swallow', 'ascending', 'kept']);
  });

  test('a combo box may offer a grid, or only the options around the current one', async () => {
    await patterns(`gridCombo('Food', [['Tea', 'Leaf'], ['Teff', 'Grain']]); sparseCombo('Port', ${PORTS})`);
    await filled({ Food: 'Teff', Port: 'Kiel' });
    await filled({ Port: 'Cadiz' });
    expect(await fill({ Port: 'Rome' })).toMatch(/^not_found[^]*"Oslo"/);
    expect(await held()).toEqual({ Food: 'Teff', Port: 'Cadiz' });
  });

  test('a select that hides the page behind its list, and has its choice in its name, is set', async () => {
    await show(`<main id="rest"><span id="label">Port</span>
      <div id="box" role="combobox" tabindex="0" aria-expanded="false" aria-labelledby="label box" onclick="fold(true)">Bergen</div></main>
      <ul id="list" role="listbox" hidden onkeydown="event.key === 'Escape' && fold(false)" onclick="held = box.textContent = event.target.textContent; fold(false)">
      <li role="option" tabindex="-1">Bergen<li role="option" tabindex="-1">Cadiz<li role="option" tabindex="-1">Dover<li role="option" tabindex="-1">Kiel</ul>
      <script>var fold = (open) => { list.hidden = !open; rest.ariaHidden = box.ariaExpanded = open; (open ? list.children[0] : box).focus() }</script>`);
    await filled({ Port: 'Kiel' });
    expect(await fill({ Port: 'Rome' })).toMatch(/^not_found[^]*"Cadiz"/);
    expect(await page.run('[held, list.hidden]')).toEqual(['Kiel', true]);
  });

  test('what a page corrects or drops when its field is left is not confirmed', async () => {
    await show(`<script>var held = {}</script><label>Guests <input onchange="held.Guests = value = Math.min(9, value)"></label>
      <label>Paid <input onblur="value = ''"></label>
      <label>Port <input role="combobox" aria-expanded="false" onblur="value = ''"></label>`);
    await filled({ Guests: '4' });
    expect(await held()).toEqual({ Guests: 4 });
    expect(await fill({ Guests: '40' })).toMatch(/^expectation_failed[^]*held "9"/);
    expect(await fill({ Paid: '2031-11-23' })).toMatch(/^expectation_failed/);
    expect(await fill({ Port: 'X' })).toMatch(/^not_found/);
  });

  test('nameless thumbs belong to the caption before them', async () => {
    await patterns(`document.write('<p>Price</p>'); range('Lowest', { now: 70 }); range('Highest', { now: 90 });
      for (const thumb of document.querySelectorAll('[role=slider]')) thumb.ariaLabel = null`);
    await filled({ Price: '40..60' });
    expect(await held()).toEqual({ Lowest: 40, Highest: 60 });
  });

  test('a button under a banner that came late is not pressed, and its sentence reads whole', async () => {
    await show(`<script>var held = []; onpointerdown = ({ target }) => held.push(target.id)</script>
      <p>The ferry leaves from <a href="#pier">the north pier</a> every <b>hour</b>.</p><button id="book">Book seat</button>
      <div id="banner" hidden style="position: fixed; inset: 0 0 auto; height: 150px; background: #fe9">Join our list</div>`);
    await page.run(
      'banner.hidden = false, new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))',
    );
    expect(await call('click', { name: 'Book seat', method: 'pointer' })).toMatch(/^obscured/);
    expect(await call('read', {})).toContain('The ferry leaves from the north pier every hour.');
    expect(await held()).toEqual([]);
  });

  test('a code is spread over its boxes, and only over those', async () => {
    const boxes = [1, 2, 3, 4, 5, 6].map((n) => `<input aria-label="Digit ${n}" maxlength="1" size="1">`).join('');
    const sizes = ['Width', 'Height', 'Depth'].map((name) => `<input aria-label="${name}" size="2">`).join('');
    await show(
      `<fieldset oninput="event.target.value && setTimeout(() => event.target.nextElementSibling?.focus())"><legend>Code</legend>${boxes}</fieldset><p>${sizes}`,
    );
    expect(await call('type', { name: 'Digit 1', text: '480913' })).toMatch(/: confirmed/);
    expect((await page.run(VALUES)).join('')).toBe('480913');
    await filled({ Code: '775 201', Width: '123' });
    expect(await page.run(VALUES)).toEqual([...'775201', '123', '', '']);
  });

  test('a mask may format a text, but not change it, and brackets arrive as asked', async () => {
    await show(String.raw`<input aria-label="Phone" oninput="value = value.replace(/\D/g, '').replace(/^(\d{3})(\d{3})(\d+)/, '($1) $2-$3')">
      <input aria-label="Short" maxlength="4"><textarea aria-label="Source" onkeydown="const pair = { '(': '()', '[': '[]' }[event.key], at = selectionStart;
      if (pair) { setRangeText(pair); setSelectionRange(at + 1, at + 1); return false }"></textarea>`);
    expect(await call('type', { name: 'Phone', text: '5551234567' })).toMatch(
      /: confirmed\nformatted as "\(555\) 123-4567"/,
    );
    expect(await call('type', { name: 'Short', text: '123456' })).toMatch(/^expectation_failed/);
    await call('click', { name: 'Source' });
    expect(await call('type', { text: 'f(a[0])' })).toMatch(/: confirmed/);
    expect(await page.run(VALUES)).toEqual(['(555) 123-4567', '1234', 'f(a[0])']);
  });

  test("an upload takes a path, but none of Deskhand's own", async () => {
    await show(`<p><label>Manifest <input type="file"></label>
      <p><input type="file" id="photo" hidden onchange="chosen.textContent = files[0].name"><button onclick="photo.click()">Add photo</button> <span id="chosen"></span>`);
    const [list, photo] = ['cargo list.txt', 'größe.png'].map((name) => join(rig.folder, name));
    for (const path of [list, photo]) writeFileSync(path, 'tea');
    expect(await fill({ Manifest: join(rig.dataDir, 'endpoint.json') })).toMatch(/^denied/);
    expect(await fill({ Manifest: join(rig.folder, 'none.txt') })).toMatch(/^not_found/);
    await filled({ Manifest: list, 'Add photo': photo });
    const names = await page.run('[...document.querySelectorAll("input")].map((each) => each.files[0].name)');
    expect(names).toEqual(['cargo list.txt', 'größe.png']);
  });

  test('labels may stand to the right, above, or in right-to-left text', async () => {
    await show(`<p dir="rtl"><span>שם</span> <input> <span>עיר</span> <input></p>
      <p><input> <span>Berth</span> <input> <span>Quay</span></p><div>Notes</div><input>`);
    await filled({ עיר: 'Haifa', Quay: 'North', Notes: 'None' });
    expect(await page.run(VALUES)).toEqual(['', 'Haifa', '', 'North', 'None']);
  });

  test.each([0, 2600])("a target in another site's frame, %i pixels down, is reached", async (gap) => {
    await show(`<div style="height: ${gap}px"></div><script>onmessage = ({ data }) => (window.held = data)</script>
      <iframe sandbox="allow-scripts" width="500" srcdoc="<label>Berth <input id=berth></label><button onclick='parent.postMessage(berth.value, &quot;*&quot;); textContent = 1'>Book berth</button>"></iframe>`);
    if (gap === 0) await call('press', { keys: 'ctrl+l' });
    expect(await call('type', { name: 'Berth', text: 'B7' })).toMatch(/: confirmed/);
    expect(await call('click', { name: 'Book berth' })).toMatch(/: confirmed/);
    await expect.poll(() => page.run('window.held')).toBe('B7');
  });

  test.each([
    ['header', '0 0 auto', 'scrollTo(0, 850)'],
    ['footer', 'auto 0 0', 'scrollTo(0, 960 - innerHeight)'],
  ])('a target under a sticky %s is scrolled clear', async (_, inset, script) => {
    await show(`<div style="position: fixed; inset: ${inset}; height: 140px; background: #cde" onclick="held = 'bar'">Office</div>
      <div style="height: 900px"></div><button onclick="held = textContent = 'Stamped'">Stamp</button><div style="height: 3000px"></div><script>${script}</script>`);
    expect(await call('click', { name: 'Stamp' })).toMatch(/: confirmed/);
    expect(await held()).toBe('Stamped');
  });

  test.each([
    ['numbered', '`Crate ${n}`', 87, 'Crate 87'],
    ['misnumbered', '`Crate ${n === 30 ? 150 : n === 150 ? "x" : n}`', 30, 'Crate 150'],
    ['named', 'n === 40 ? "Saffron" : `${(n * 7919).toString(36)} tea`', 40, 'Saffron'],
  ])('scroll until finds a row of a %s virtual list', async (_, label, row, until) => {
    await show(`<div id="port" style="width: 260px; height: 300px; overflow: auto; border: 1px solid"><div id="rows" role="list" style="height: 6000px; position: relative"></div></div>
      <script>(port.onscroll = () => { const first = Math.floor(port.scrollTop / 30);
        rows.innerHTML = Array.from({ length: 11 }, (_, at) => first + at).filter((n) => n < 200)
          .map((n) => '<div role="listitem" style="position: absolute; top: ' + n * 30 + 'px">' + (${label}) + '</div>').join('') })()</script>`);
    expect(await call('scroll', { until })).toMatch(/: confirmed/);
    const top = await page.run('port.scrollTop');
    expect(top).toBeLessThanOrEqual(row * 30);
    expect(top + 300).toBeGreaterThanOrEqual(row * 30 + 18);
  });

  test.each(['role="alert"', ''])('a toast (%s) that came and went is quoted on failure', async (role) => {
    await show(`<script>var held = 0</script><div ${role} id="toast" style="position: fixed; top: 90px"></div>
      <button onclick="held++; setTimeout(() => (toast.textContent = 'Quota used up'), 500); setTimeout(() => (toast.textContent = ''), 2000)">Send</button>`);
    const reply = await call('click', { name: 'Send', expect: 'Sent', timeout_ms: 3000 });
    expect(reply).toMatch(/^expectation_failed[^]*came and went: "Quota used up"/);
    expect(await held()).toBe(1);
  });

  test('a quick OK on a prompt is not lost', async () => {
    await show(`<button onclick="held = prompt('Which cargo?')">Name cargo</button>`);
    const steps = [
      { tool: 'click', args: { window: page.window, name: 'Name cargo' } },
      { tool: 'type', args: { text: 'Tea' } },
      { tool: 'click', args: { name: 'OK' } },
    ];
    expect(await agent.call('batch', { steps })).toMatch(/^3\. .*: confirmed/m);
    expect(await held()).toBe('Tea');
  });

  test('half an emoji in a title harms nothing', async () => {
    await show(String.raw`<button onclick="document.title = textContent = 'Cut \ud83d'">Shorten</button>`);
    expect(await call('click', { name: 'Shorten' })).toMatch(/: confirmed/);
    expect(await page.run('document.title.length')).toBe(5);
  });

  test('a wait is not met by words outside what narrows it', async () => {
    await show('<p>Ready</p><button id="go" class="go">Start</button>');
    const mark = await agent.mark({ window: page.window, name: 'Start' });
    for (const filter of [{ mark }, { automation_id: 'go' }, { regex: '^Start$' }])
      expect(await call('wait', { for: 'element', name: 'Ready', timeout_ms: 100, ...filter })).toMatch(/^timeout/);
  });
}
