import { type ReactNode, useState } from 'react';
import type { PolicyContent, PolicyMode, PolicyView, SupervisorApi } from '../../../main/supervision/supervisor/api.js';
import { Button } from '../../design/controls.js';
import { Notice } from '../../design/surfaces.js';
import { useEvents } from '../../supervisor/feed.js';
import { Answered } from '../Answered.js';
import { Confirm } from '../Confirm.js';
import { useQuery, useService } from '../service.js';
import { useAction } from '../toasts.js';
import { Lists } from './Lists.js';
import { MODES } from './modes.js';
import { Rules } from './Rules.js';
import './policy.css';

const askPolicy = (api: SupervisorApi): Promise<PolicyView> => api.policy();

export function PolicyPage(): ReactNode {
  const { api, feed } = useService();
  const query = useQuery(askPolicy);
  const { run } = useAction();
  useEvents(feed, (event) => event.type === 'policy' && query.update(() => event.policy));

  async function adopt(change: Promise<PolicyView>): Promise<void> {
    const policy = await change;
    query.update(() => policy);
  }
  const save = ({ rules, lists, revision }: PolicyView, change: Partial<PolicyContent>): Promise<void> =>
    adopt(api.savePolicy({ rules, lists, revision, ...change }));

  return (
    <Answered query={query} what="the policy">
      {(policy) => (
        <div className="stack column">
          {policy.problem && (
            <Notice tone="danger">
              <strong>The policy file cannot be read, so the last good policy holds.</strong> {policy.problem}
            </Notice>
          )}
          {policy.pending && (
            <Pending
              changes={policy.pending.changes}
              onSettle={(accept) => run(() => adopt(api.settlePolicy({ id: policy.pending!.id, accept })))}
            />
          )}
          <Modes mode={policy.mode} onChoose={(mode) => run(() => adopt(api.setMode({ mode })))} />
          <Rules policy={policy} save={save} />
          <Lists policy={policy} save={(lists) => save(policy, { lists })} />
          <p className="soft small grow">
            Changes apply at once, and are kept in <code>{policy.file}</code>. System processes and Deskhand itself are
            closed to agents in every mode.
          </p>
        </div>
      )}
    </Answered>
  );
}

function Pending({ changes, onSettle }: { changes: string[]; onSettle: (accept: boolean) => void }): ReactNode {
  const actions = (
    <>
      <Button onClick={() => onSettle(false)}>Undo the edit</Button>
      <Button onClick={() => onSettle(true)}>Accept</Button>
    </>
  );
  return (
    <Notice tone="warning" actions={actions}>
      <strong>The policy file was edited to permit more.</strong> Accept it only if that was you.
      <ul>
        {changes.map((change, index) => (
          <li key={index}>{change}</li>
        ))}
      </ul>
    </Notice>
  );
}

function Modes({ mode, onChoose }: { mode: PolicyMode; onChoose: (mode: PolicyMode) => void }): ReactNode {
  const [confirming, setConfirming] = useState(false);
  return (
    <div className="modes" role="radiogroup" aria-label="Mode">
      {(Object.keys(MODES) as PolicyMode[]).map((option) => (
        <label key={option} className="card" data-tone={option === 'allow' ? 'warning' : 'good'}>
          <input
            type="radio"
            name="mode"
            checked={option === mode}
            onChange={() => (option === 'allow' ? setConfirming(true) : onChoose(option))}
          />
          <strong>{MODES[option].name}</strong>
          <span className="soft small">{MODES[option].meaning}</span>
        </label>
      ))}
      {confirming && (
        <Confirm
          question="Let agents act without asking?"
          consequence="They will be able to close windows, launch any program and type into terminals, with no prompt. A program that they launch can do whatever you can."
          verb="Stop asking"
          onConfirm={() => onChoose('allow')}
          onClose={() => setConfirming(false)}
        />
      )}
    </div>
  );
}
