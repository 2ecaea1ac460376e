import type { ReactNode } from 'react';
import { plural } from '../../../main/core/text.js';
import type { DoctorCheck, SupervisorApi } from '../../../main/supervision/supervisor/api.js';
import { Button } from '../../design/controls.js';
import { Icon, type IconName } from '../../design/Icon.js';
import { CopyButton, Prose } from '../../design/Snippet.js';
import { Card, Emblem, Notice, type Tone } from '../../design/surfaces.js';
import { Answered } from '../Answered.js';
import { useQuery } from '../service.js';
import './doctor.css';

/** Worst first, which is the order in which checks are listed. */
const STATUSES: Record<DoctorCheck['status'], { tone: Tone; icon: IconName }> = {
  failed: { tone: 'danger', icon: 'close' },
  warning: { tone: 'warning', icon: 'warning' },
  ok: { tone: 'good', icon: 'check' },
};

const ACRONYMS = /\b(dpi|ocr|uia|dxgi)\b/g;

const askDoctor = (api: SupervisorApi): Promise<DoctorCheck[]> => api.doctor();

function Verdict({ checks }: { checks: DoctorCheck[] }): ReactNode {
  const count = (status: DoctorCheck['status']): number => checks.filter((check) => check.status === status).length;
  if (count('failed') > 0) {
    return (
      <Notice tone="danger">
        {plural(count('failed'), 'check')} failed. Agents cannot do everything here until that is put right.
      </Notice>
    );
  }
  if (count('warning') > 0)
    return <Notice tone="warning">Deskhand works here, with {plural(count('warning'), 'warning')}.</Notice>;
  return <Notice tone="good">Everything works on this machine.</Notice>;
}

export function DoctorPage(): ReactNode {
  const query = useQuery(askDoctor);
  const checks = query.busy || query.problem ? undefined : query.data;
  const actions = (
    <>
      {checks && <CopyButton text={JSON.stringify(checks, null, 2)} label="Copy report" worded />}
      <Button icon="undo" disabled={query.busy} onClick={query.reload}>
        Check again
      </Button>
    </>
  );
  return (
    <div className="stack column">
      {checks && <Verdict checks={checks} />}
      <Card title="Checks" hint="Each part is tried, not just looked for." actions={actions}>
        <Answered query={{ ...query, data: checks }} what="the checks" waiting="Checking this machine…">
          {(all) => (
            <ul className="items checks">
              {Object.entries(STATUSES).flatMap(([status, { tone, icon }]) =>
                all
                  .filter((check) => check.status === status)
                  .map(({ name, detail, remedy }, index) => (
                    <li key={`${status} ${index}`} className="item">
                      <Emblem tone={tone}>
                        <Icon name={icon} size={13} />
                      </Emblem>
                      <strong>
                        {name.replace(ACRONYMS, (word) => word.toUpperCase())}
                        <span className="for-readers">: {status}</span>
                      </strong>
                      <div className="grow">
                        <p className="soft">{detail}</p>
                        {remedy && (
                          <p className="remedy">
                            <Prose text={remedy} />
                          </p>
                        )}
                      </div>
                    </li>
                  )),
              )}
            </ul>
          )}
        </Answered>
      </Card>
    </div>
  );
}
