import { center, containsPoint, inflate, type Rect } from '../../native/contract/geometry.js';
import { type Label, PAGES } from '../../tests/unit/pixels/labels.js';
import { inArena } from '../arena.js';
import { type Result, spread, usage } from '../measure.js';

type Line = { text: string; bounds: Rect };
/** tesseract.js has only its English model here, so the Chinese page serves to load both engines. */
const WARM_UP = 'zh';
const RECALL = 0.97;
const FASTER = 2.5;
const SLACK_PIXELS = 3;

/** Lenient about where lines are cut, since tesseract.js joins neighbours. */
const isRead = ({ text, x, y, w, h }: Label, lines: Line[]) =>
  lines.some(
    (line) =>
      ` ${line.text} `.includes(` ${text} `) &&
      containsPoint(inflate(line.bounds, SLACK_PIXELS), center({ x, y, width: w, height: h })),
  );

export const ocr = () =>
  inArena(
    async ({ agent, rig, library }): Promise<Result[]> => {
      async function ours(path: string) {
        const before = usage(rig.endpoint.pid).cpuMs;
        let { data } = await agent.try('scan_image', { path });
        const cpuMs = usage(rig.endpoint.pid).cpuMs - before;
        const elements: { name: string; bounds: Rect }[] = data.elements;
        while (data.cursor)
          elements.push(...(data = (await agent.try('scan_image', { path, cursor: data.cursor })).data).elements);
        return { cpuMs, value: elements.map(({ name, bounds }) => ({ text: name, bounds })) };
      }
      const engines = [ours, (path: string) => library('tesseract.js').call<Line[]>('read', path)];
      const totals = engines.map(() => ({ cpu: [] as number[], read: 0, labels: 0 }));
      for (const { name, path, labels } of PAGES.toSorted(
        (a, b) => Number(b.name === WARM_UP) - Number(a.name === WARM_UP),
      )) {
        for (const [index, total] of totals.entries()) {
          const { cpuMs, value } = await engines[index]!(path);
          if (name === WARM_UP) continue;
          total.cpu.push(cpuMs);
          total.labels += labels.length;
          total.read += labels.filter((label) => isRead(label, value)).length;
        }
      }
      const [us, them] = totals.map(({ cpu, read, labels }) => ({
        cpu: cpu.reduce((a, b) => a + b),
        recall: read / labels,
        text: `${spread(cpu, 'ms CPU')}, ${read} of ${labels} labels`,
      }));
      return [
        {
          work: 'Cold OCR of a screen',
          deskhand: us!.text,
          against: `tesseract.js ${them!.text}`,
          ratio: `${(them!.cpu / us!.cpu).toFixed(1)}×, recall ${Math.floor(us!.recall * 100)}%`,
          target: `${FASTER}×, ${RECALL * 100}%`,
          holds: them!.cpu >= FASTER * us!.cpu && us!.recall >= RECALL,
        },
      ];
    },
    { flags: ['--policy', 'allow', '--tools', 'all'] },
  );
