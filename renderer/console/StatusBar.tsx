import type { ReactNode } from 'react';
import type { SupervisorState } from '../../main/supervision/supervisor/api.js';
import { Button } from '../design/controls.js';
import type { Tone } from '../design/surfaces.js';
import { clock } from '../design/time.js';
import { useKnown } from '../supervisor/feed.js';
import { MODES } from './policy/modes.js';
import { useService } from './service.js';
import { useAction } from './toasts.js';

function standing({ activity, paused, doing }: SupervisorState): [Tone, string, string?] {
  switch (activity) {
    case 'paused':
      return ['danger', 'Paused', paused && `since ${clock(paused.since)} · ${paused.by}`];
    case 'waiting':
      return ['warning', 'Waiting for your answer'];
    case 'working':
      return ['good', 'Working', doing && `${doing.client} · ${doing.tool}`];
    case 'idle':
      return ['plain', 'Idle'];
  }
}

export function StatusBar({
  title,
  state,
  lost,
}: {
  title?: string;
  state: SupervisorState;
  lost: boolean;
}): ReactNode {
  const { api, feed } = useService();
  const stopKey = useKnown(feed, 'key');
  const { run } = useAction();
  const [tone, word, detail] = lost ? (['danger', 'Disconnected'] as const) : standing(state);
  const paused = state.activity === 'paused';
  return (
    <header className="status-bar">
      <h1>{title}</h1>
      <div className="standing" data-tone={tone}>
        <i className="dot" />
        <strong>{word}</strong>
        {detail && <bdi className="clip">{detail}</bdi>}
      </div>
      <a className="button quiet mode" href="#policy" title={MODES[state.mode].meaning}>
        Policy: {MODES[state.mode].name}
      </a>
      <Button
        look={paused ? 'primary' : 'plain'}
        icon={paused ? 'play' : 'pause'}
        disabled={lost}
        title={!paused && stopKey ? `${stopKey} does this from any app` : undefined}
        // The second half of a double click on Pause must not resume.
        onClick={({ detail: clicks }) => run(() => (paused && clicks <= 1 ? api.resume() : api.pause()))}
      >
        {paused ? 'Resume agents' : 'Pause agents'}
      </Button>
    </header>
  );
}
