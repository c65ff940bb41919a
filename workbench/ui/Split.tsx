import { useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';

interface SplitProps {
  readonly label: string;
  /** The first pane's share at the start, in percent. */
  readonly share: number;
  readonly isVertical?: boolean;
  /** Without the second, the first takes all the room. */
  readonly children: readonly [ReactNode, ReactNode];
}

const LEAST_SHARE = 12;
const KEY_STEPS: Readonly<Record<string, number>> = { ArrowLeft: -2, ArrowUp: -2, ArrowRight: 2, ArrowDown: 2 };

/** Two panes with a line between them that can be dragged. */
export function Split({ label, share: initial, isVertical, children: [first, second] }: SplitProps): ReactNode {
  const [share, setShare] = useState(initial);
  const resize = (wanted: number): void => setShare(Math.min(100 - LEAST_SHARE, Math.max(LEAST_SHARE, wanted)));
  const drag = ({ currentTarget, pointerId, clientX, clientY }: PointerEvent): void => {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = currentTarget.parentElement!.getBoundingClientRect();
    resize(100 * (isVertical ? (clientY - top) / height : (clientX - left) / width));
  };
  return (
    <div className={`split ${isVertical ? 'vertical' : ''}`}>
      <div className="pane" style={{ flex: share }}>
        {first}
      </div>
      {second && (
        <>
          <div
            className="splitter"
            role="separator"
            tabIndex={0}
            aria-label={label}
            aria-orientation={isVertical ? 'horizontal' : 'vertical'}
            aria-valuenow={Math.round(share)}
            onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
            onPointerMove={drag}
            onKeyDown={({ key }: KeyboardEvent) => resize(share + (KEY_STEPS[key] ?? 0))}
          />
          <div className="pane" style={{ flex: 100 - share }}>
            {second}
          </div>
        </>
      )}
    </div>
  );
}
