import { Fragment, type ReactNode } from 'react';
import type { AuditRow } from '../../../main/supervision/supervisor/api.js';
import { Icon } from '../../design/Icon.js';
import { Snippet } from '../../design/Snippet.js';
import { clock, duration, isToday } from '../../design/time.js';
import { OutcomeBadge } from './OutcomeBadge.js';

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
                <td>{row.target || <span className="soft">{row.arguments === '{}' ? '' : row.arguments}</span>}</td>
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

function Details({ row }: { row: AuditRow }): ReactNode {
  const facts = [
    ['Time', new Date(row.time).toLocaleString()],
    ['Client', row.client],
    ['Target', row.target],
    ['Decided by', row.decidedBy],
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
          <dt>Arguments</dt>
          <dd>
            <Snippet text={row.arguments} name="arguments" />
          </dd>
        </dl>
      </td>
    </tr>
  );
}
