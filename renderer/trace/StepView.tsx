import { Fragment, type ReactNode } from 'react';
import type { StepSummary } from '../../main/supervision/trace/types.js';
import { OutcomeBadge } from '../design/OutcomeBadge.js';
import { Snippet } from '../design/Snippet.js';
import { Empty, Loading } from '../design/surfaces.js';
import { clock, duration } from '../design/time.js';
import { Pictures } from './Pictures.js';
import { type RunSource, useLoaded } from './source.js';

export function StepView({ id, source }: { id: StepSummary['id']; source: RunSource }): ReactNode {
  const { value: step, problem, stale } = useLoaded(source.step, id);
  if (step === undefined && problem === undefined) return <Loading />;
  if (!step) {
    return (
      <Empty icon="warning" title="Cannot show this step">
        {problem ?? 'It is no longer kept.'}
      </Empty>
    );
  }
  const { tool, target, decision, decidedBy, reason, note, outcome, reply } = step;
  const facts = [
    ['Policy', decidedBy && `${decision} by ${decidedBy}`],
    ['Why it asked', reason],
    ['Their note', note],
  ].filter(([, value]) => value);
  return (
    <article className="step stack" aria-label="Step" aria-busy={stale}>
      <header>
        <div className="row wrap">
          <h3 className="clip">{tool}</h3>
          <OutcomeBadge row={step} />
          <span className="step-cost soft small">
            {clock(step.time)} · {duration(step.durationMs)} · about {step.tokens.toLocaleString('en')} tokens
          </span>
        </div>
        {target && <p className="soft grow">{target}</p>}
      </header>
      <Pictures step={step} source={source} />
      <dl>
        {facts.map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
        <dt>Arguments</dt>
        <dd>
          <Snippet text={step.arguments} name="arguments" />
        </dd>
        <dt>{outcome === 'ok' ? 'Reply' : 'Error'}</dt>
        <dd>{reply ? <Snippet text={reply} name="reply" /> : <span className="soft">None</span>}</dd>
      </dl>
    </article>
  );
}
