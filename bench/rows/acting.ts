import assert from 'node:assert/strict';
import { until } from '../../tests/support/service.js';
import { inArena } from '../arena.js';
import { pageFloor } from '../floors.js';
import { compare, inTurn, median, quiet, type Result, spread, timed } from '../measure.js';
import { controlsPage, prose } from '../pages.js';

const ROUNDS = { click: 11, typing: 3, windows: 5 };
const CHARACTERS = 1000;
/** computer-use-mcp takes points in its screenshot, which it shrinks to 1.15 megapixels. */
const COMPUTER_USE_SCALE = Math.sqrt((1.15 * 1024 * 1024) / (1920 * 1080));

export const click = () =>
  inArena(async (arena) => {
    const page = await arena.page(controlsPage(100));
    const peer = await arena.computerUse();
    await arena.call('observe', { window: await arena.windowOf(page.pid) });
    const floor = await pageFloor(page, 'click');
    let next = 0;
    const clicks = (press: (index: number) => Promise<number>) => async () => {
      const index = next++;
      await quiet(page.pid);
      const ms = await press(index);
      await until(() => page.run(`b${index}.n === 1`), 'the click');
      return ms;
    };
    const samples = await inTurn(ROUNDS.click, {
      Deskhand: clicks(async (index) => {
        const { ms, text } = await arena.call('click', { name: `Button ${index}` });
        assert.match(text, /confirmed\n[^]*pressed 1/);
        return ms;
      }),
      'computer-use-mcp, blind': clicks(async (index) => {
        const point: number[] = await page.run(
          `(({ x, y }) => [screenX + x + 20, screenY + outerHeight - innerHeight + y + 8])(b${index}.getBoundingClientRect())`,
        );
        const coordinate = point.map((value) => value * COMPUTER_USE_SCALE);
        return (await timed(() => peer.act('left_click', { coordinate }))).ms;
      }),
    });
    return compare('Click by name, settled and verified, with its delta', samples, 1.5, await floor());
  });

export const firstClick = () =>
  inArena(async (arena): Promise<Result[]> => {
    const [firsts, laters]: number[][] = [[], []];
    for (let round = 0; round < ROUNDS.windows; round++) {
      await arena.call('launch_app', { command: 'galculator' });
      // Each window begins with another key.
      for (const [at, name] of [...'7351946'.slice(round, round + 3)].entries()) {
        const { ms, text } = await arena.call('click', { name });
        assert.match(text, /: confirmed/);
        (at === 0 ? firsts : laters).push(ms);
      }
      await arena.call('close_window');
    }
    const ratio = median(firsts) / median(laters);
    return [
      {
        work: 'First click in a new window (galculator)',
        deskhand: spread(firsts),
        against: `a later click ${spread(laters)}`,
        ratio: `${ratio.toFixed(1)} later clicks`,
        target: 'at most 2',
        holds: ratio <= 2,
      },
    ];
  });

export const typing = () =>
  inArena(async (arena) => {
    const page = await arena.page(
      '<textarea id="notes" aria-label="Notes" rows="30" cols="100" spellcheck="false"></textarea>',
    );
    const id = await arena.windowOf(page.pid);
    const { value: handle } = await arena.library('cua-driver').call('windowOf', page.pid);
    const peer = await arena.computerUse();
    await arena.call('click', { window: id, name: 'Notes' });
    const floor = await pageFloor(page, 'paste');
    const types = (type: (text: string) => Promise<{ ms: number }>) => async (round: number) => {
      const text = `${prose(CHARACTERS, round).slice(0, CHARACTERS - 1)}.`;
      await page.run(`notes.value = ''; notes.focus()`);
      await quiet(page.pid);
      const { ms } = await type(text);
      await until(async () => (await page.run('notes.value')) === text, 'the text', 10_000);
      return ms;
    };
    const samples = await inTurn(ROUNDS.typing, {
      Deskhand: types(async (text) => {
        const reply = await arena.call('type', { name: 'Notes', text });
        assert.match(reply.text, /confirmed/);
        return reply;
      }),
      'computer-use-mcp': types((text) => timed(() => peer.act('type', { text }))),
      'cua-driver': types((text) => arena.library('cua-driver').call('type', page.pid, handle, text, 'foreground')),
    });
    return compare('Entering 1,000 characters: a verified paste, against their keys', samples, 10, await floor());
  });
