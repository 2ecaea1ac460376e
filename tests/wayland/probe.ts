import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import type { Agent, Rig } from '../support/service.js';

const SCRIPT = new URL('probe.py', import.meta.url).pathname;

/** Opens the probe's window. `noted` is an assertion on the values of one kind that it comes to have written. */
export async function openProbe(rig: Rig, agent: Agent, variables: string[] = []) {
  const file = join(mkdtempSync(join(rig.folder, 'probe-')), 'log');
  const { window, pid } = await agent.launch('env', [...variables, '/usr/bin/python3', SCRIPT, file]);
  const values = (kind: string) =>
    readFileSync(file, 'utf8')
      .split('\n')
      .flatMap((line) => (line ? [JSON.parse(line)] : []))
      .flatMap(([name, value = true]) => (name === kind ? [value] : []));
  await agent.call('wait', { window, name: 'Target', timeout_ms: 20_000 });
  return {
    window,
    values,
    noted: (kind: string, pick = (all: unknown[]): unknown => all) =>
      expect.poll(() => pick(values(kind)), { timeout: 20_000 }),
    close: () => process.kill(pid, 'SIGKILL'),
  };
}

/** A click lands in the middle of its button, a picture shows that button there, and a third-level menu is right. */
export async function expectRightPixels(agent: Agent, probe: Awaited<ReturnType<typeof openProbe>>) {
  const { window } = probe;
  await agent.call('click', { window, name: 'Target', method: 'pointer' });
  await probe.noted('clicked').toEqual([true]);
  expect(probe.values('miss')[0]).toBeLessThanOrEqual(2);

  const { bounds } = (await agent.try('find', { window, name: 'Field', boxes: true })).data.elements[0];
  const { images } = await agent.try('screenshot', { window: 'desktop', ...bounds });
  const { data, info } = await sharp(images[0]).greyscale().raw().toBuffer({ resolveWithObject: true });
  const column = Array.from({ length: info.height }, (_, y) => data[y * info.width + (info.width >> 1)]);
  const [above, below] = [column.indexOf(255), info.height - 1 - column.lastIndexOf(255)];
  expect(
    [above, below].every((border) => border >= 0 && border <= 5),
    `the field's white: ${column}`,
  ).toBe(true);

  await agent.call('menu', { window, name: 'Area', path: 'Row 12 > Row 22 > Row 31' });
  await probe.noted('chose').toEqual(['Row 31']);
}
