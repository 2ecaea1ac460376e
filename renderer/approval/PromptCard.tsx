import { type KeyboardEvent, type MouseEvent, type ReactNode, useState } from 'react';
import { messageOf } from '../../main/core/errors.js';
import type { Choice, Prompt, PromptAnswer } from '../../main/supervision/supervisor/api.js';
import { Button } from '../design/controls.js';
import { Badge, Notice } from '../design/surfaces.js';
import { useArming } from './arming.js';
import { Countdown } from './Countdown.js';
import { TargetPicture } from './TargetPicture.js';
import './prompt.css';

const NOTE_LENGTH = 500;
const HEADLINE_LENGTH = 160;
const STILL_ASKS = '. Other arguments or another folder will ask again, and so will risky steps in the app.';

export const PROMPT_HEADING = 'prompt-heading';

interface PromptCardProps {
  prompt: Prompt;
  /** Prompts behind this one. */
  queued: number;
  answer: (answer: PromptAnswer) => Promise<void>;
  pause: () => Promise<void>;
}

/** Give it the prompt's id as its key, so that each prompt arms afresh. No button starts with the focus. */
export function PromptCard({ prompt, queued, answer, pause }: PromptCardProps): ReactNode {
  const { armed, deliberate } = useArming(prompt.armsInMs);
  const [note, setNote] = useState('');
  const [problem, setProblem] = useState<string>();

  const report = (work: Promise<void>): void => void work.catch((error: unknown) => setProblem(messageOf(error)));
  const deny = (): void => report(answer({ id: prompt.id, choice: 'deny', note: note.trim() || undefined }));
  const allowing = (choice: Choice): { disabled: boolean; onClick: (event: MouseEvent) => void } => ({
    disabled: !armed,
    onClick: (event) => deliberate(event) && report(answer({ id: prompt.id, choice })),
  });
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    deny();
  };

  return (
    <div className="prompt" tabIndex={-1} data-first onKeyDown={onKeyDown}>
      <header className="row wrap">
        <Badge tone="warning">Approval needed</Badge>
        <span className="prompt-queue soft small">{queued > 0 && `${queued} more waiting`}</span>
        <Countdown remainingMs={prompt.remainingMs} totalMs={prompt.totalMs} />
        <Button
          look="quiet"
          icon="pause"
          title="Refuse this, and stop every agent until you resume"
          onClick={() => report(pause())}
        >
          Pause agents
        </Button>
      </header>

      <div className="prompt-request stack">
        <div>
          <h1 id={PROMPT_HEADING} className={prompt.summary.length > HEADLINE_LENGTH ? 'long' : undefined}>
            <bdi className="prompt-client" title="The name that this client gave itself">
              {prompt.client.name}
            </bdi>{' '}
            wants to {prompt.summary}
          </h1>
          <p className="soft">{prompt.reason}</p>
        </div>
        <div className="prompt-evidence">
          <pre className="code" tabIndex={0} aria-label="Exact arguments">
            <strong>{prompt.tool}</strong> {prompt.arguments}
          </pre>
          {prompt.picture && <TargetPicture picture={prompt.picture} target={prompt.target} />}
        </div>
      </div>

      <footer className="prompt-answers">
        {problem && <Notice tone="danger">{problem}</Notice>}
        <div className="row wrap">
          <input
            className="input grow"
            aria-label="Note for the agent"
            placeholder="Note for the agent, if you deny"
            maxLength={NOTE_LENGTH}
            value={note}
            onChange={(event) => setNote(event.target.value)}
            onKeyDown={(event) => event.key === 'Enter' && !event.nativeEvent.isComposing && deny()}
          />
          <Button aria-keyshortcuts="Escape" onClick={deny}>
            Deny
          </Button>
          <Button look="primary" {...allowing('once')}>
            Allow once
          </Button>
        </div>
        <div className="prompt-lasting">
          <p id="client-scope">
            Allows, until it leaves: <span>{prompt.clientScope}</span>
          </p>
          <Button aria-describedby="client-scope" {...allowing('client')}>
            Allow for this client
          </Button>
          {prompt.alwaysRules.length > 0 && (
            <>
              <p id="always-rules">
                Adds the {prompt.alwaysRules.length === 1 ? 'rule' : 'rules'}:{' '}
                <span>{prompt.alwaysRules.join('; ')}</span>
                {prompt.tool === 'launch_app' && STILL_ASKS}
              </p>
              <Button aria-describedby="always-rules" {...allowing('always')}>
                Always allow
              </Button>
            </>
          )}
        </div>
      </footer>
    </div>
  );
}
