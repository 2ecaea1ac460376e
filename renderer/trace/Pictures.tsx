import { type CSSProperties, type ReactNode, useState } from 'react';
import type { Spot, StepDetail } from '../../main/supervision/trace/types.js';
import { containsPoint } from '../../native/contract/geometry.js';
import { Segments } from '../design/controls.js';
import { Target, within } from '../marks/Marks.js';
import { type RunSource, useLoaded } from './source.js';

const VIEWS = [
  ['both', 'Both'],
  ['before', 'Before'],
  ['after', 'After'],
] as const;

/** A step's window before and after it. A read has one picture. */
export function Pictures({ step, source }: { step: StepDetail; source: RunSource }): ReactNode {
  const [view, setView] = useState<(typeof VIEWS)[number][0]>('both');
  const { before, after, spots, unpictured } = step;
  const absence = unpictured && `Withheld, because ${unpictured}.`;
  if (before === null && after === null)
    return absence && <p className="no-picture soft small">No picture. {absence}</p>;
  if (before === null) return <Figure name="Window" id={after} spots={spots} source={source} />;
  return (
    <div className="stack pictures">
      <Segments label="Pictures" value={view} options={VIEWS} onChange={setView} />
      <div className="figures">
        {view !== 'after' && <Figure name="Before" id={before} spots={spots} source={source} />}
        {view !== 'before' && (
          <Figure
            name="After"
            id={after}
            spots={spots}
            source={source}
            absence={absence ?? 'The window was no longer on the screen.'}
          />
        )}
      </div>
    </div>
  );
}

interface FigureProps {
  name: string;
  id: number | null;
  spots: readonly Spot[];
  source: RunSource;
  absence?: string;
}

function Figure({ name, id, spots, source, absence }: FigureProps): ReactNode {
  const { value: picture, problem, stale } = useLoaded(source.picture, id);
  const words = id === null ? absence : (problem ?? (picture === null && 'This picture is no longer kept.'));
  return (
    <figure className="figure" aria-label={name} aria-busy={stale}>
      <figcaption className="soft small">{name}</figcaption>
      {picture ? (
        <div
          className="shot"
          style={
            { '--ratio': picture.bounds.width / picture.bounds.height, '--span': picture.bounds.width } as CSSProperties
          }
        >
          <img src={picture.url} alt={name === 'Window' ? 'The window' : `The window ${name.toLowerCase()} the step`} />
          {!stale &&
            spots.map(({ bounds }, index) => bounds && <Target key={index} view={picture.bounds} bounds={bounds} />)}
          {!stale &&
            spots.map(
              ({ point }, index) =>
                point &&
                containsPoint(picture.bounds, point) && (
                  <i
                    key={index}
                    className="click-point"
                    style={within(picture.bounds, { ...point, width: 0, height: 0 })}
                  />
                ),
            )}
        </div>
      ) : (
        <p className="soft small">{words}</p>
      )}
    </figure>
  );
}

export function Thumbnail({ id, source }: { id: number | null; source: RunSource }): ReactNode {
  const { value } = useLoaded(source.picture, id);
  return <div className="thumbnail">{value && <img src={value.url} alt="" decoding="async" />}</div>;
}
