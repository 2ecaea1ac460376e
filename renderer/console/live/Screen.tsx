import { type CSSProperties, type ReactNode, useState } from 'react';
import type { OverlayMark, Source } from '../../../main/supervision/supervisor/api.js';
import { area, enclose, inflate, intersect, type Rect } from '../../../native/contract/geometry.js';
import { Segments, Select, Switch } from '../../design/controls.js';
import { Card, Empty, Loading } from '../../design/surfaces.js';
import { Marks, Target, useFreshTarget, within } from '../../marks/Marks.js';
import { useKnown } from '../../supervisor/feed.js';
import { useService } from '../service.js';
import { useLiveView } from './live-view.js';

const ZOOMS = [
  ['screen', 'Whole screen'],
  ['marks', 'Follow agent'],
] as const;
const EDGES = { screen: 1600, marks: 2560 };
/** In screen pixels: enough to take in a title bar. */
const FOLLOW_MARGIN = 56;
const SOURCES: [Source, string][] = [
  ['accessibility', 'Accessibility'],
  ['text', 'Text'],
  ['shape', 'Shape'],
];

export function Screen(): ReactNode {
  const { feed } = useService();
  const marks = useKnown(feed, 'marks');
  const target = useFreshTarget(feed);
  const [zoom, setZoom] = useState<keyof typeof EDGES>('marks');
  const [marked, setMarked] = useState(true);
  const [monitor, setMonitor] = useState('');
  const [pointed, setPointed] = useState<OverlayMark>();
  const { monitors, picture, bare, problem } = useLiveView(monitor ? Number(monitor) : undefined, EDGES[zoom]);

  const view = picture && (zoom === 'marks' ? around(marks, picture.bounds) : picture.bounds);
  // Small marks lie on top, so that the pointer can reach them.
  const stacked = marks.toSorted((a, b) => area(b.bounds) - area(a.bounds));
  const actions = (
    <>
      {monitors.length > 1 && (
        <Select
          label="Monitor"
          value={monitor}
          onChange={setMonitor}
          options={[['', 'All monitors'], ...monitors.map(({ name }, index) => [String(index), name] as const)]}
        />
      )}
      <label className="row small">
        <Switch checked={marked} onChange={setMarked} /> Marks
      </label>
      <Segments label="Zoom" value={zoom} options={ZOOMS} onChange={setZoom} />
    </>
  );

  return (
    <Card title="Desktop" className="screen panel" actions={actions}>
      <div className="stage">
        {picture && view ? (
          <div className="view" style={{ '--ratio': view.width / view.height, '--span': view.width } as CSSProperties}>
            <img src={picture.url} alt="The desktop that agents work on" style={within(view, picture.bounds)} />
            {bare && <p className="bare">No window is open on this desktop yet.</p>}
            {marked && <Marks view={view} marks={stacked} onPoint={setPointed} />}
            {target && <Target view={view} bounds={target.bounds} pulsing />}
          </div>
        ) : problem ? (
          <Empty
            icon="screen"
            tone="danger"
            title="Cannot see the desktop"
            action={
              <a className="button" href="#doctor">
                Open Doctor
              </a>
            }
          >
            {problem}
          </Empty>
        ) : (
          <Loading />
        )}
      </div>
      <footer className="legend small soft">
        <span className="grow clip">{caption(marks, pointed)}</span>
        {SOURCES.map(([source, words]) => (
          <span key={source} className="row" data-source={source}>
            <i /> {words} {marks.filter((mark) => mark.source === source).length}
          </span>
        ))}
      </footer>
    </Card>
  );
}

function around(all: readonly OverlayMark[], screen: Rect): Rect {
  const marks = all.some(({ current }) => current) ? all.filter(({ current }) => current) : all;
  if (marks.length === 0) return screen;
  return intersect(inflate(enclose(marks.map(({ bounds }) => bounds)), FOLLOW_MARGIN), screen) ?? screen;
}

function caption(marks: readonly OverlayMark[], pointed: OverlayMark | undefined): string {
  if (marks.length === 0) return 'No agent has looked yet.';
  const mark = marks.find((candidate) => candidate.mark === pointed?.mark);
  return mark ? `[${mark.mark}] ${mark.role} ${JSON.stringify(mark.name)}` : 'Point at a mark for its name.';
}
