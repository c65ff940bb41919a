import { useEffect, useReducer, type ReactNode } from 'react';
import { elementAt, type ShownPage } from './shown-page.js';

interface NodeBoxProps {
  readonly shown: ShownPage;
  readonly node: Node;
  readonly className: string;
  readonly children?: ReactNode;
}

const LABEL_HEIGHT = 24;
/** What moves a node: scrolling, a new size of the frame, and styles or images that arrive. */
const MOVING_EVENTS = ['scroll', 'resize', 'load'];

/** A frame over a node of the page, with a label. */
export function NodeBox({ shown, node, className, children }: NodeBoxProps): ReactNode {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    for (const type of MOVING_EVENTS)
      (type === 'resize' ? shown.window : shown.document).addEventListener(type, redraw, options);
    // Switching the page's styles moves its nodes with no event.
    const sizes = new ResizeObserver(() => redraw());
    for (const element of [shown.document.documentElement, elementAt(node)]) sizes.observe(element);
    return () => {
      listening.abort();
      sizes.disconnect();
    };
  }, [shown, node]);
  const { left, top, width, height } = shown.boxOf(node);
  const side = left > shown.window.innerWidth / 2 ? { right: -2 } : { left: -2 };
  return (
    <div className={`node-box ${className}`} style={{ left, top, width, height }}>
      {children && (
        <code aria-live="polite" style={{ ...side, ...(top < LABEL_HEIGHT ? { top: '100%' } : { bottom: '100%' }) }}>
          {children}
        </code>
      )}
    </div>
  );
}
