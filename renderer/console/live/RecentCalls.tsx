import type { ReactNode } from 'react';
import { OutcomeBadge } from '../../design/OutcomeBadge.js';
import { Card, Empty } from '../../design/surfaces.js';
import { clock } from '../../design/time.js';
import { Answered } from '../Answered.js';
import { NO_FILTER, useAuditPage } from '../log/audit-page.js';

const ROWS = 30;

export function RecentCalls(): ReactNode {
  const page = useAuditPage(NO_FILTER, undefined, ROWS);
  return (
    <Card
      title="Recent calls"
      className="recent panel"
      actions={
        <a className="small" href="#log">
          See all
        </a>
      }
    >
      <Answered query={page} what="the log">
        {({ rows }) =>
          rows.length === 0 ? (
            <Empty icon="log" title="Nothing yet">
              Each call shows here as it begins.
            </Empty>
          ) : (
            <ol className="items" tabIndex={0} aria-label="Calls, newest first">
              {rows.map((row) => (
                <li key={row.id}>
                  <div className="row">
                    <strong className="clip">{row.tool}</strong>
                    <time className="grow soft small">{clock(row.time)}</time>
                    <OutcomeBadge row={row} />
                  </div>
                  <p className="soft small clip" title={row.target || row.arguments}>
                    {row.target || row.client}
                  </p>
                </li>
              ))}
            </ol>
          )
        }
      </Answered>
    </Card>
  );
}
