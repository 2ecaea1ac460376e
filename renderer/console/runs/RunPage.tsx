import { type ReactNode, useCallback, useMemo } from 'react';
import type { SupervisorApi } from '../../../main/supervision/supervisor/api.js';
import type { RunExport } from '../../../main/supervision/trace/types.js';
import { addressOf } from '../../design/address.js';
import { Button } from '../../design/controls.js';
import { Icon } from '../../design/Icon.js';
import { Empty, Loading } from '../../design/surfaces.js';
import { RunView } from '../../trace/RunView.js';
import type { RunSource } from '../../trace/source.js';
import { ConfirmButton } from '../Confirm.js';
import { useQuery, useService } from '../service.js';
import { useAction } from '../toasts.js';
import { useReloadOnCalls } from './reload.js';

const PICTURES_HELD = 60;
const EXPORTS: [RunExport['format'], string, string][] = [
  ['html', 'HTML', 'One file that opens without Deskhand'],
  ['recording', 'Recording', 'A file that deskhand replay runs'],
];

const listAddress = (): string => addressOf('#runs', { run: '', step: '', find: '', only: '' });

/** Pictures are fetched one at a time: a browser has six connections to a host, and one must be left for Pause. */
function sourceOf(api: SupervisorApi, run: number): RunSource {
  const pictures = new Map<number, ReturnType<RunSource['picture']>>();
  let line: Promise<unknown> = Promise.resolve();
  return {
    step: (id) => api.step({ id }),
    find: (search) => api.findSteps({ run, search }),
    picture(id) {
      if (!pictures.has(id)) {
        const asked = line.then(() => api.stepPicture({ id }));
        line = asked.catch(() => pictures.delete(id));
        pictures.set(id, asked);
      }
      if (pictures.size > PICTURES_HELD) pictures.delete(pictures.keys().next().value!);
      return pictures.get(id)!;
    },
  };
}

export function RunPage({ id }: { id: number }): ReactNode {
  const service = useService();
  const { api } = service;
  const query = useQuery(useCallback((asked: SupervisorApi) => asked.run({ id }), [id]));
  const source = useMemo(() => sourceOf(api, id), [api, id]);
  const { busy, run } = useAction();
  useReloadOnCalls(query, query.data?.run.client);

  if (query.problem !== undefined) {
    return (
      <Empty
        icon="warning"
        title="Cannot open this run"
        action={
          <a className="button" href={listAddress()}>
            All runs
          </a>
        }
      >
        {query.problem}
      </Empty>
    );
  }
  if (!query.data) return <Loading />;

  async function save(format: RunExport['format']): Promise<string | undefined> {
    const file = await service.exportAudit({ format, run: id });
    return file === null ? undefined : `Saved ${file}`;
  }
  async function remove(): Promise<string> {
    await api.deleteRun({ id });
    location.replace(listAddress());
    return `Deleted run ${id}.`;
  }
  const back = (
    <a className="button quiet square" href={listAddress()} aria-label="All runs" title="All runs">
      <Icon name="left" />
    </a>
  );
  const actions = (
    <div className="row wrap">
      {EXPORTS.map(([format, words, meaning]) => (
        <Button key={format} icon="download" title={meaning} disabled={busy} onClick={() => run(() => save(format))}>
          {words}
        </Button>
      ))}
      <ConfirmButton
        verb="Delete"
        question={`Delete run ${id}?`}
        consequence="Its replies, notes and pictures are erased. Its rows stay in the audit log."
        work={remove}
      />
    </div>
  );
  return <RunView {...query.data} source={source} back={back} actions={actions} />;
}
