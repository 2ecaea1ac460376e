import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';

const SPARE_ITEMS = 3;
const AXES = {
  vertical: { scroll: 'scrollTop', room: 'clientHeight', start: 'top', length: 'height' },
  horizontal: { scroll: 'scrollLeft', room: 'clientWidth', start: 'left', length: 'width' },
} as const;

interface WindowedProps<Item> {
  label: string;
  className: string;
  axis: keyof typeof AXES;
  items: readonly Item[];
  /** Of each item, in pixels. */
  size: number;
  /** The index that is kept in view. */
  chosen: number;
  onChoose: (item: Item) => void;
  children: (item: Item) => ReactNode;
}

/** A list to choose from, which draws only what is in view. */
export function Windowed<Item extends { id: number }>(props: WindowedProps<Item>): ReactNode {
  const { label, className, axis, items, size, chosen, onChoose, children } = props;
  const { scroll, room, start, length } = AXES[axis];
  const box = useRef<HTMLDivElement>(null);
  const [[from, to], setView] = useState([0, 0]);

  useLayoutEffect(() => {
    const element = box.current!;
    const measure = (): void => setView([element[scroll], element[scroll] + element[room]]);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener('scroll', measure);
    measure();
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', measure);
    };
  }, [scroll, room]);
  const span = Math.round(to - from);
  useLayoutEffect(() => {
    const element = box.current!;
    if (chosen < 0) return;
    element[scroll] = Math.min(chosen * size, Math.max(element[scroll], (chosen + 1) * size - element[room]));
  }, [chosen, size, scroll, room, span]);

  const first = Math.max(0, Math.floor(from / size) - SPARE_ITEMS);
  const idOf = (index: number): string => `${className}-${index}`;
  return (
    <div
      ref={box}
      className={`windowed ${className}`}
      role="listbox"
      aria-label={label}
      aria-orientation={axis}
      aria-activedescendant={chosen < 0 ? undefined : idOf(chosen)}
      tabIndex={0}
    >
      <div role="presentation" style={{ [length]: items.length * size }}>
        {items.slice(first, Math.ceil(to / size) + SPARE_ITEMS).map((item, offset) => (
          <div
            key={item.id}
            id={idOf(first + offset)}
            role="option"
            aria-selected={first + offset === chosen}
            aria-posinset={first + offset + 1}
            aria-setsize={items.length}
            style={{ [start]: (first + offset) * size, [length]: size }}
            onClick={() => onChoose(item)}
          >
            {children(item)}
          </div>
        ))}
      </div>
    </div>
  );
}
