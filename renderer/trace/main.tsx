// The viewer of an exported run, which finds all that it shows in its own page.
import { createRoot } from 'react-dom/client';
import '../design/base.css';
import type { Picture } from '../../main/supervision/supervisor/api.js';
import { EXPORTED_RUN_ID, exportedPictureId } from '../../main/supervision/supervisor/protocol.js';
import type { ExportedRun } from '../../main/supervision/trace/types.js';
import { followAddress } from '../design/address.js';
import { RunView } from './RunView.js';
import type { RunSource } from './source.js';

const read = (id: string): unknown => JSON.parse(document.getElementById(id)?.textContent ?? 'null');
const { run, steps } = read(EXPORTED_RUN_ID) as ExportedRun;

const source: RunSource = {
  step: async (id) => steps.find((step) => step.id === id) ?? null,
  picture: async (id) => read(exportedPictureId(id)) as Picture | null,
  async find(search) {
    const wanted = search.toLowerCase();
    const holds = (text: string): boolean => text.toLowerCase().includes(wanted);
    return steps
      .filter(({ tool, target, outcome, verdict, arguments: args, note, reply }) =>
        [tool, target, outcome, verdict, args, note, reply].some(holds),
      )
      .map(({ id }) => id);
  },
};

followAddress();
createRoot(document.getElementById('root')!).render(
  <main className="exported">
    <RunView run={run} steps={steps} source={source} />
  </main>,
);
