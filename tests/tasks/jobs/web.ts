import { expect } from 'vitest';
import { bookInvoice, INVOICE } from '../invoice.js';
import type { Job } from '../job.js';

export const webJobs: Job[] = [
  {
    name: 'chromium: copy eight fields from an invoice into a form',
    async run(bench) {
      expect(await bookInvoice(bench.agent, (html, title) => bench.browse(html, title))).toEqual(INVOICE);
    },
  },
  {
    name: 'chromium: follow a layout that shifts after the first click',
    async run(bench) {
      const page = await bench.browse(`<script>window.log = []</script><div id="banner"></div>
        <button onclick="log.push('accept'); banner.innerHTML = '<p style=height:28px;margin:0><button onclick=log.push(0)>Subscribe</button></p>'.repeat(3)">Accept</button>
        <p><button onclick="log.push('next'); banner.textContent = 'Step 2'">Next</button><p><button onclick="log.push('done'); banner.textContent = 'Finished'">Done</button>`);
      const [accept, next, done] = [...page.table.matchAll(/\[(\d+)\] button "(?:Accept|Next|Done)"/g)].map(
        ([, mark]) => Number(mark),
      );
      for (const mark of [accept, next, done]) await bench.agent.call('click', { mark });
      expect(await page.run('log')).toEqual(['accept', 'next', 'done']);
    },
  },
  {
    name: 'chromium: pick from a long list that loads as it scrolls',
    async run(bench) {
      const page =
        await bench.browse(`<div id="list" style="height:420px;width:300px;overflow:auto;position:relative"><div id="rows" style="height:15000px"></div></div>
        <p id="note"></p><button onclick="window.confirmed = note.textContent; note.textContent = 'Confirmed'">Confirm</button><script>
        const made = new Map();
        (list.onscroll = () => { const first = Math.floor(list.scrollTop / 30);
          for (const [index, row] of made) if (index < first || index > first + 14) row.remove(), made.delete(index);
          for (let index = first; index <= first + 14; index++) if (!made.has(index)) {
            const row = Object.assign(document.createElement('button'), { textContent: 'Part ' + index, onclick: () => (note.textContent = 'Chose ' + index) });
            row.style = 'position:absolute;height:28px;top:' + index * 30 + 'px'; made.set(index, rows.appendChild(row)); } })()</script>`);
      await bench.agent.call('scroll', { name: 'Part 3', until: 'Part 137' });
      await bench.agent.call('click', { name: 'Part 137' });
      await bench.agent.call('click', { name: 'Confirm' });
      expect(await page.run('confirmed')).toBe('Chose 137');
    },
  },
  {
    name: 'chromium: draw a path on a canvas',
    async run(bench) {
      const page =
        await bench.browse(`<button onclick="pen.strokeStyle = 'red'; this.ariaPressed = true" aria-pressed="false">Red</button><br>
        <canvas id="paper" aria-label="Paper" width="400" height="300" style="background:#eee"></canvas><script>
        const pen = paper.getContext('2d'); pen.lineWidth = 4;
        paper.onpointerdown = (event) => pen.moveTo(event.offsetX, event.offsetY);
        paper.onpointermove = (event) => { if (event.buttons) for (const each of event.getCoalescedEvents()) pen.lineTo(each.offsetX, each.offsetY); pen.stroke(); }</script>`);
      await bench.agent.call('click', { name: 'Red' });
      const { x, y } = (await bench.agent.try('find', { name: 'Paper', boxes: true })).data.elements[0].bounds;
      const via = [
        { x: x + 350, y: y + 50 },
        { x: x + 350, y: y + 250 },
      ];
      await bench.agent.call('drag', { x: x + 50, y: y + 50, via, to_x: x + 50, to_y: y + 250, duration_ms: 600 });
      const reds =
        '[[200, 50], [350, 150], [200, 250], [50, 150], [200, 150]].map(([x, y]) => pen.getImageData(x, y, 1, 1).data[0])';
      expect(await page.run(reds)).toEqual([255, 255, 255, 0, 0]);
    },
  },
  {
    name: 'chromium: remove the right row and confirm it in a dialog',
    async run(bench) {
      const row = (name) =>
        `<tr><td>${name}<td><button onclick="window.chosen = this.closest('tr'); ask.showModal()">Archive</button>`;
      const page = await bench.browse(`<table>${['Apples', 'Pears', 'Plums'].map(row).join('')}</table>
        <dialog id="ask"><p>Archive this row?</p><button onclick="ask.close()">No</button><button onclick="chosen.remove(); ask.close()">Yes</button></dialog>`);
      expect(await bench.agent.call('click', { name: 'Archive', role: 'button', near: 'Pears' })).toContain(
        'Archive this row?',
      );
      await bench.agent.call('click', { name: 'Yes', expect: 'Plums' });
      expect(
        await page.run(`[...document.querySelectorAll('td:first-child')].map((cell) => cell.textContent)`),
      ).toEqual(['Apples', 'Plums']);
    },
  },
  {
    name: 'chromium: sign in and wait for a slow answer',
    async run(bench) {
      const page =
        await bench.browse(`<form id="form" onsubmit="event.preventDefault(); window.tries = (window.tries ?? 0) + 1; window.given = user.value + ':' + word.value;
        setTimeout(() => { form.hidden = true; home.hidden = false; }, 1200)"><label>User <input id="user"></label><label>Password <input id="word" type="password"></label>
        <button>Sign in</button></form><p id="home" hidden>Welcome back <a href="#" onclick="window.opened = true; this.textContent = 'Reports open'">Reports</a></p>`);
      await bench.agent.call('type', { name: 'User', text: 'clerk' });
      await bench.agent.call('type', {
        name: 'Password',
        text: 'pässw0rd',
        submit: true,
        expect: 'Welcome back',
        timeout_ms: 20_000,
      });
      await bench.agent.call('click', { name: 'Reports' });
      expect(await page.run('[tries, given, opened]')).toEqual([1, 'clerk:pässw0rd', true]);
    },
  },
  {
    name: 'chromium: set options across tabs in one batch',
    async run(bench) {
      const page =
        await bench.browse(`<div role="tablist"><button role="tab" onclick="a.hidden = false; b.hidden = true">General</button>
        <button role="tab" onclick="a.hidden = true; b.hidden = false">Sound</button></div>
        <div id="a"><label>Language <select id="language"><option>English<option>Deutsch<option>日本語</select></label></div>
        <div id="b" hidden><label><input id="mute" type="checkbox" checked> Mute</label><label>Level <input id="level" type="range" value="10"></label></div>`);
      const steps = [
        { tool: 'act', args: { name: 'Language', action: 'select', value: '日本語' } },
        { tool: 'click', args: { name: 'Sound' } },
        {
          tool: 'fill_form',
          args: {
            fields: [
              { name: 'Mute', value: false },
              { name: 'Level', value: 65 },
            ],
          },
        },
      ];
      await bench.agent.call('batch', { steps });
      expect(await page.run('[language.value, mute.checked, level.value]')).toEqual(['日本語', false, '65']);
    },
  },
  {
    name: 'chromium: move cards between columns',
    async run(bench) {
      const card = (name) =>
        `<p id="${name}" draggable="true" ondragstart="event.dataTransfer.setData('text', id)" style="background:#ddd;padding:8px">${name}</p>`;
      const column = (
        name,
        cards = '',
      ) => `<div id="${name}" style="float:left;width:200px;height:300px" ondragover="event.preventDefault()"
        ondrop="event.preventDefault(); this.append(document.getElementById(event.dataTransfer.getData('text')))"><h2>${name}</h2>${cards}</div>`;
      const page = await bench.browse(
        column('Planned', ['Design', 'Build', 'Ship'].map(card).join('')) + column('Doing') + column('Done'),
      );
      await bench.agent.call('drag', { name: 'Design', to_name: 'Done' });
      await bench.agent.call('drag', { name: 'Build', to_name: 'Doing' });
      expect(await page.run('[Design, Build, Ship].map((card) => card.parentNode.id)')).toEqual([
        'Done',
        'Doing',
        'Planned',
      ]);
    },
  },
];
