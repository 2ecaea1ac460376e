import { type ReactNode, useEffect, useEffectEvent, useMemo } from 'react';
import type { RunDetail, RunSummary, StepSummary } from '../../main/supervision/trace/types.js';
import { setFields, useFields } from '../design/address.js';
import { Button, Select } from '../design/controls.js';
import { OutcomeBadge, toneOf } from '../design/OutcomeBadge.js';
import { SearchBox, useTyped } from '../design/SearchBox.js';
import { Badge, Empty } from '../design/surfaces.js';
import { clock, duration } from '../design/time.js';
import { Thumbnail } from './Pictures.js';
import { type RunSource, useLoaded } from './source.js';
import { StepView } from './StepView.js';
import { Windowed } from './Windowed.js';
import './trace.css';

const ROW_HEIGHT = 48;
const FRAME_WIDTH = 116;
/** The timeline is drawn in this many cells, however long the run. */
const CELLS = 200;
const KINDS = [
  ['', 'All'],
  ['actions', 'Actions'],
  ['problems', 'Problems'],
] as const;
const MOVES: Record<string, number> = {
  ArrowDown: 1,
  ArrowRight: 1,
  ArrowUp: -1,
  ArrowLeft: -1,
  Home: -Infinity,
  End: Infinity,
};

export function RunCounts({ run: { steps, failures, denials } }: { run: RunSummary }): ReactNode {
  return (
    <>
      {failures > 0 && <Badge tone="warning">{failures} failed</Badge>}
      {denials > 0 && <Badge tone="danger">{denials} denied</Badge>}
      <Badge>{steps === 1 ? '1 step' : `${steps.toLocaleString('en')} steps`}</Badge>
    </>
  );
}

export function runFacts({ started, ended, tokens, apps }: RunSummary): string {
  const facts = [
    clock(started),
    duration(ended - started),
    `about ${tokens.toLocaleString('en')} tokens`,
    apps.join(', '),
  ];
  return facts.filter(Boolean).join(' · ');
}

interface RunViewProps extends RunDetail {
  source: RunSource;
  back?: ReactNode;
  actions?: ReactNode;
}

/** One run, in the console or in an exported page. The step and the filters are in the address. */
export function RunView({ run, steps, source, back, actions }: RunViewProps): ReactNode {
  const { step: wanted, find = '', only = '' } = useFields();
  const found = useLoaded(source.find, useTyped(find.trim()) || null);
  const listed = useMemo(() => {
    const ids = found.value && new Set(found.value);
    const isOfKind = ({ outcome, verdict, before }: StepSummary): boolean =>
      only === 'problems' ? outcome !== 'ok' : only !== 'actions' || verdict !== '' || before !== null;
    return steps.filter((step) => isOfKind(step) && (ids?.has(step.id) ?? true));
  }, [steps, only, found.value]);
  const index = Math.max(
    0,
    listed.findIndex(({ id }) => String(id) === wanted),
  );
  const chosen = listed[index];
  const choose = (step: StepSummary): void => setFields({ step: step.id });

  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    const move = MOVES[event.key];
    const target = event.target as Element;
    const leavesSearch = target.matches('[type=search]') && ['ArrowDown', 'ArrowUp'].includes(event.key);
    const isTaken = target.closest('input:not([type=radio]), select, dialog') && !leavesSearch;
    // Left and right belong to a group of radio buttons that has the focus.
    const turnsRadio = target.matches('[type=radio]') && ['ArrowLeft', 'ArrowRight'].includes(event.key);
    if (!move || !chosen || isTaken || turnsRadio || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)
      return;
    event.preventDefault();
    choose(listed[Math.max(0, Math.min(listed.length - 1, index + move))]!);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);

  const list = { items: listed, chosen: chosen ? index : -1, onChoose: choose };
  return (
    <section className="card run" aria-label={`Run ${run.id}`}>
      <header className="card-head">
        {back}
        <div className="grow run-title">
          <div className="row wrap">
            <h2>
              Run {run.id} · <bdi>{run.client}</bdi>
            </h2>
            <RunCounts run={run} />
          </div>
          <p className="soft small">{runFacts(run)}</p>
        </div>
        {actions}
      </header>
      <Timeline run={run} steps={listed} chosen={chosen} onChoose={choose} />
      <Windowed label="Film strip" className="film" axis="horizontal" size={FRAME_WIDTH} {...list}>
        {(step) => (
          <div className="frame" data-tone={toneOf(step.outcome)}>
            <Thumbnail id={step.after ?? step.before} source={source} />
            <span className="row">
              <i className="dot" />
              <span className="clip">{step.tool}</span>
            </span>
          </div>
        )}
      </Windowed>
      <div className="run-body">
        <div className="run-steps">
          <div className="row" role="search">
            <SearchBox label="Search this run" value={find} onChange={(text) => setFields({ find: text })} />
            <Select label="Steps to show" value={only} options={KINDS} onChange={(kind) => setFields({ only: kind })} />
          </div>
          <Windowed label="Steps" className="steps" axis="vertical" size={ROW_HEIGHT} {...list}>
            {(step) => (
              <div className={step.nested ? 'step-row nested' : 'step-row'}>
                <div className="row">
                  <strong className="clip">{step.tool}</strong>
                  <span className="soft small step-offset">+{duration(step.time - run.started)}</span>
                  <OutcomeBadge row={step} />
                </div>
                <p className="soft small clip">{step.target}</p>
              </div>
            )}
          </Windowed>
        </div>
        <div className="run-step">
          {chosen && found.problem === undefined ? (
            <StepView id={chosen.id} source={source} />
          ) : (
            <Empty
              icon="search"
              title="No step matches"
              action={<Button onClick={() => setFields({ find: '', only: '' })}>Clear filters</Button>}
            >
              {found.problem ?? 'Search covers arguments, replies, errors and notes.'}
            </Empty>
          )}
        </div>
      </div>
    </section>
  );
}

interface TimelineProps {
  run: RunSummary;
  steps: readonly StepSummary[];
  chosen: StepSummary | undefined;
  onChoose: (step: StepSummary) => void;
}

/** The steps along the run's time. Where several share a cell, one that went wrong stands for them. */
function Timeline({ run, steps, chosen, onChoose }: TimelineProps): ReactNode {
  const length = Math.max(1, run.ended - run.started);
  const place = ({ time, durationMs }: StepSummary): { left: string; width: string } => ({
    left: `${(100 * (time - run.started)) / length}%`,
    width: `${(100 * durationMs) / length}%`,
  });
  const cells = new Map<number, StepSummary>();
  for (const step of steps) {
    const cell = Math.floor((CELLS * (step.time - run.started)) / length);
    if ((cells.get(cell)?.outcome ?? 'ok') === 'ok') cells.set(cell, step);
  }
  return (
    <div className="timeline" aria-hidden="true">
      {[...cells.values()].map((step) => (
        <i
          key={step.id}
          data-tone={toneOf(step.outcome)}
          title={`${step.tool}: ${step.outcome}`}
          style={place(step)}
          onClick={() => onChoose(step)}
        />
      ))}
      {chosen && <b style={place(chosen)} />}
    </div>
  );
}
