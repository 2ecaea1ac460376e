import { Fragment, type ReactNode, useCallback } from 'react';
import type { AuditRow, SupervisorApi } from '../../../main/supervision/supervisor/api.js';
import { addressOf } from '../../design/address.js';
import { Icon } from '../../design/Icon.js';
import { OutcomeBadge } from '../../design/OutcomeBadge.js';
import { Snippet } from '../../design/Snippet.js';
import { clock, duration, isToday } from '../../design/time.js';
import { useQuery } from '../service.js';

const COLUMNS = ['Time', 'Client', 'Tool', 'Target', 'Decision', 'Outcome', 'Took'];

interface LogTableProps {
  rows: readonly AuditRow[];
  /** The row whose details show. */
  open: number | undefined;
  onOpen: (id: number | undefined) => void;
}

export function LogTable({ rows, open, onOpen }: LogTableProps): ReactNode {
  return (
    <div className="log-rows">
      <table>
        <thead>
          <tr>
            {COLUMNS.map((column) => (
              <th key={column} scope="col" className={`${column.toLowerCase()}-column`}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Fragment key={row.id}>
              <tr className="call" onClick={() => onOpen(row.id === open ? undefined : row.id)}>
                <td>
                  <button type="button" aria-expanded={row.id === open}>
                    <Icon name={row.id === open ? 'down' : 'right'} size={13} />
                    <time dateTime={row.time} className={isToday(row.time) ? undefined : 'dated'}>
                      {clock(row.time)}
                    </time>
                  </button>
                </td>
                <td>{row.client}</td>
                <td>
                  {row.parent !== null && <span className="soft">↳ </span>}
                  <strong>{row.tool}</strong>
                </td>
                <td>
                  {changesIn(row).join('; ') || row.target || (
                    <span className="soft">{row.arguments === '{}' ? '' : row.arguments}</span>
                  )}
                </td>
                <td data-decision={row.decision}>{row.decision === 'none' ? '–' : row.decision}</td>
                <td>
                  <OutcomeBadge row={row} />
                </td>
                <td className="took-column soft">{row.durationMs !== null && duration(row.durationMs)}</td>
              </tr>
              {row.id === open && <Details row={row} />}
            </Fragment>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** What a person changed in the policy or the settings, in words. */
function changesIn({ decidedBy, target, arguments: args }: AuditRow): string[] {
  if (target !== 'Deskhand' || !decidedBy.startsWith('person')) return [];
  return (JSON.parse(args) as { changes?: string[] }).changes ?? [];
}

function Details({ row }: { row: AuditRow }): ReactNode {
  const { id, outcome } = row;
  const traced = useQuery(
    useCallback(async (api: SupervisorApi) => (outcome === 'running' ? null : api.stepOfRow({ id })), [id, outcome]),
  ).data;
  const facts = [
    ['Time', new Date(row.time).toLocaleString()],
    ['Client', row.client],
    ['Target', row.target],
    ['Decided by', row.decidedBy],
    ['Their note', traced?.step.note],
    ['Row', row.parent === null ? `${row.id}` : `${row.id}, a step of row ${row.parent}`],
  ].filter(([, value]) => value);
  return (
    <tr className="details">
      <td colSpan={COLUMNS.length}>
        <dl>
          {facts.map(([name, value]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
          {changesIn(row).map((change, index) => (
            <Fragment key={index}>
              <dt>{index === 0 && 'Changed'}</dt>
              <dd>{change}</dd>
            </Fragment>
          ))}
          <dt>Arguments</dt>
          <dd>
            <Snippet text={row.arguments} name="arguments" />
          </dd>
          {traced && (
            <>
              <dt>{outcome === 'ok' ? 'Reply' : 'Error'}</dt>
              <dd>
                <Snippet text={traced.step.reply} name="reply" />
              </dd>
              <dt>Run</dt>
              <dd>
                <a href={addressOf('#runs', { run: traced.run, step: traced.step.id, find: '', only: '' })}>
                  Show this step in run {traced.run}
                </a>
              </dd>
            </>
          )}
        </dl>
      </td>
    </tr>
  );
}
