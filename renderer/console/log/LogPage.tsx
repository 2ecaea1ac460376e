import { type ReactNode, useMemo, useState } from 'react';
import type { AuditFilter, ExportFormat, SupervisorApi } from '../../../main/supervision/supervisor/api.js';
import { setFields, useFields } from '../../design/address.js';
import { Button } from '../../design/controls.js';
import { useTyped } from '../../design/SearchBox.js';
import { Empty } from '../../design/surfaces.js';
import { useEvents } from '../../supervisor/feed.js';
import { Answered } from '../Answered.js';
import { useQuery, useService } from '../service.js';
import { useAction } from '../toasts.js';
import { useAuditPage } from './audit-page.js';
import { type Choices, choicesIn, type Facets, filterOf, Filters, NO_CHOICES } from './Filters.js';
import { LogTable } from './LogTable.js';
import './log.css';

const PAGE_ROWS = 100;
const FORMATS: [ExportFormat, string][] = [
  ['csv', 'CSV'],
  ['jsonl', 'JSON Lines'],
];

interface Position {
  filter: AuditFilter;
  /** The `before` of each page after the first, up to the one in view. */
  trail: number[];
  open?: number;
}

const askFacets = (api: SupervisorApi): Promise<Facets> => api.auditFacets();
const including = (known: string[], more: string[]): string[] => [...new Set([...known, ...more])].sort();

export function LogPage(): ReactNode {
  const service = useService();
  const choices = choicesIn(useFields());
  const settled = useTyped(JSON.stringify(choices));
  const filter = useMemo(() => filterOf(JSON.parse(settled) as Choices), [settled]);
  const [position, setPosition] = useState<Position>({ filter, trail: [] });
  const { trail, open }: Omit<Position, 'filter'> = position.filter === filter ? position : { trail: [] };
  const page = useAuditPage(filter, trail.at(-1), PAGE_ROWS, open !== undefined);
  const facets = useQuery(askFacets);
  const { busy: exporting, run } = useAction();

  useEvents(service.feed, (event) => {
    if (event.type !== 'audit') return;
    const [clients, tools] = [event.rows.map((row) => row.client), event.rows.map((row) => row.tool)];
    facets.update((known) => ({ clients: including(known.clients, clients), tools: including(known.tools, tools) }));
  });

  const filtered = Object.keys(filter).length > 0;
  const next = page.busy ? undefined : page.data?.next;
  const save = async (format: ExportFormat): Promise<string | undefined> => {
    const file = await service.exportAudit({ format, filter });
    return file === null ? undefined : `Saved ${file}`;
  };

  return (
    <section className="card panel filling" aria-label="Audit log" aria-busy={page.busy}>
      <Filters choices={choices} facets={facets.data} onChange={setFields} />
      <Answered query={page} what="the log">
        {({ rows }) =>
          rows.length > 0 ? (
            <LogTable
              key={trail.length}
              rows={rows}
              open={open}
              onOpen={(id) => setPosition({ filter, trail, open: id })}
            />
          ) : filtered ? (
            <Empty
              icon="search"
              title="No call matches"
              action={<Button onClick={() => setFields(NO_CHOICES)}>Clear filters</Button>}
            >
              Try other words, or a longer period.
            </Empty>
          ) : (
            <Empty
              icon="log"
              title="The log is empty"
              action={
                <a className="button" href="#connect">
                  Connect an agent
                </a>
              }
            >
              Every call is written here before it runs, with who allowed it and how it ended.
            </Empty>
          )
        }
      </Answered>
      <footer className="log-foot row wrap">
        <span className="soft small">{filtered ? 'Export what matches' : 'Export all'}</span>
        {FORMATS.map(([format, words]) => (
          <Button
            key={format}
            icon="download"
            disabled={exporting || !page.data?.rows.length}
            onClick={() => run(() => save(format))}
          >
            {words}
          </Button>
        ))}
        <span className="grow" />
        <span className="soft small">
          {trail.length > 0 ? `Page ${trail.length + 1}` : open === undefined ? 'Live' : 'Held while a row is open'}
        </span>
        <Button
          icon="left"
          label="Newer"
          disabled={trail.length === 0}
          onClick={() => setPosition({ filter, trail: trail.slice(0, -1) })}
        />
        <Button
          icon="right"
          label="Older"
          disabled={next === undefined}
          onClick={() => setPosition({ filter, trail: [...trail, next!] })}
        />
      </footer>
    </section>
  );
}
