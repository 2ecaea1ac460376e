import { type ReactNode, useCallback } from 'react';
import type { SupervisorApi } from '../../../main/supervision/supervisor/api.js';
import type { RunFilter } from '../../../main/supervision/trace/types.js';
import { addressOf, setFields, useFields } from '../../design/address.js';
import { Button, Select, verbatim } from '../../design/controls.js';
import { Icon } from '../../design/Icon.js';
import { SearchBox, useTyped } from '../../design/SearchBox.js';
import { Empty } from '../../design/surfaces.js';
import { RunCounts, runFacts } from '../../trace/RunView.js';
import { Answered } from '../Answered.js';
import { useQuery } from '../service.js';
import { useReloadOnCalls } from './reload.js';
import { RunPage } from './RunPage.js';
import './runs.css';

const HAVING = [
  ['', 'Any outcome'],
  ['failures', 'With a failure'],
  ['denials', 'With a denial'],
] as const;

export function RunsPage(): ReactNode {
  const { run } = useFields();
  return run && /^\d{1,15}$/.test(run) ? <RunPage key={run} id={Number(run)} /> : <RunList />;
}

function RunList(): ReactNode {
  const { search = '', client = '', having: given, before: older } = useFields();
  const having = HAVING.find(([value]) => value === given)?.[0] || undefined;
  const before = Number(older) || undefined;
  const typed = useTyped(search.trim());
  const query = useQuery(
    useCallback(
      (api: SupervisorApi) => api.runs({ search: typed, client, having, before } satisfies RunFilter),
      [typed, client, having, before],
    ),
  );
  useReloadOnCalls(query);
  const filter = (change: Record<string, string>): void => setFields({ ...change, before: '' });
  const clients = [...new Set([...(query.data?.clients ?? []), client])].filter(Boolean);
  const next = query.data?.next;

  return (
    <section className="card panel filling" aria-label="Runs" aria-busy={query.busy}>
      <div className="card-head filters" role="search">
        <SearchBox
          label="Search replies, errors and notes"
          value={search}
          onChange={(text) => filter({ search: text })}
        />
        <Select
          label="Client"
          value={client}
          options={[['', 'Any client'], ...verbatim(clients)]}
          onChange={(name) => filter({ client: name })}
        />
        <Select label="Outcome" value={having ?? ''} options={HAVING} onChange={(kind) => filter({ having: kind })} />
      </div>
      <Answered query={query} what="the runs">
        {({ runs }) =>
          runs.length > 0 ? (
            <ol className="items runs">
              {runs.map((run) => (
                <li key={run.id}>
                  <a
                    className="item"
                    href={addressOf('#runs', {
                      run: run.id,
                      step: '',
                      only: '',
                      find: run.client.toLowerCase().includes(typed.toLowerCase()) ? '' : typed,
                    })}
                  >
                    <div className="grow">
                      <strong>
                        Run {run.id} · <bdi>{run.client}</bdi>
                      </strong>
                      <p className="soft small">{runFacts(run)}</p>
                    </div>
                    <RunCounts run={run} />
                    <Icon name="right" />
                  </a>
                </li>
              ))}
            </ol>
          ) : typed || client || having || before ? (
            <Empty
              icon="search"
              title="No run matches"
              action={<Button onClick={() => filter({ search: '', client: '', having: '' })}>Clear filters</Button>}
            >
              Try other words.
            </Empty>
          ) : (
            <Empty
              icon="film"
              title="No runs yet"
              action={
                <a className="button" href="#connect">
                  Connect an agent
                </a>
              }
            >
              Each client’s calls become a run, with what it saw, did and was told.
            </Empty>
          )
        }
      </Answered>
      {(before ?? next) !== undefined && (
        <footer className="log-foot row">
          <span className="grow" />
          <Button disabled={!before} onClick={() => filter({})}>
            Newest
          </Button>
          <Button
            icon="right"
            label="Older"
            disabled={next === undefined}
            onClick={() => setFields({ before: next })}
          />
        </footer>
      )}
    </section>
  );
}
