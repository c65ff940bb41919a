import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { NodeId, PageInfo, ShownNode, TextRange } from '../shell/api.js';
import { Awaiting } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';
import { NodeBox } from './NodeBox.js';
import { Painter, type Layer } from './painter.js';
import { nameOf, nodeAfterKey, nodeAtPoint, selectedPart, wholeValueOf } from './pointing.js';
import { elementAt, ShownPage } from './shown-page.js';
import './page.css';

export interface Pointed {
  readonly shown: ShownPage;
  readonly node: NodeId;
  readonly range?: TextRange;
  /** The node right under the pointer, which may be a part of `node`. */
  readonly innermost?: Node;
}

interface PageFrameProps {
  readonly page: PageInfo;
  readonly layers: readonly Layer[];
  readonly isPlain?: boolean;
  /** A node to frame and to bring into view. */
  readonly focus?: NodeId;
  /** The label of the node under the pointer, in place of its tag. */
  labelOf?(node: NodeId): ReactNode;
  onPick?(pointed: Pointed): void;
}

/** What would leave the page or change it. The frame's sandbox refuses most of it too. */
const STOPPED_EVENTS = ['click', 'auxclick', 'submit', 'dragstart', 'beforeinput'];

/** A page in a frame where none of its code runs. */
export function PageFrame({ page, layers, isPlain = false, focus, labelOf, onPick }: PageFrameProps): ReactNode {
  const { answer: nodes, problem } = useAnswer<ShownNode[]>(`workbench/pages/${page.id}/nodes`);
  const [built, setBuilt] = useState<{ shown: ShownPage; painter: Painter }>();
  const [hovered, setHovered] = useState<Node>();
  const lastClicked = useRef<NodeId>(undefined);
  const latestOnPick = useRef(onPick);
  latestOnPick.current = onPick;
  const { shown, painter } = built ?? {};
  const focused = useMemo(() => (focus === undefined ? undefined : shown?.node(focus)), [shown, focus]);

  const build = (document: Document): void => {
    const shown = new ShownPage(document, nodes!);
    for (const type of STOPPED_EVENTS) document.addEventListener(type, (event) => event.preventDefault(), true);
    document.addEventListener('pointermove', ({ x, y, buttons }) => {
      const innermost = buttons ? undefined : nodeAtPoint(shown, x, y);
      setHovered(innermost && wholeValueOf(innermost));
    });
    document.addEventListener('pointerleave', () => setHovered(undefined));
    document.addEventListener('pointerup', ({ x, y, button }) => {
      const innermost = nodeAtPoint(shown, x, y);
      const { node = innermost && wholeValueOf(innermost), range } = selectedPart(shown) ?? {};
      document.getSelection()?.removeAllRanges();
      if (!node || button !== 0) return;
      lastClicked.current = shown.idOf(node)!;
      latestOnPick.current?.({ shown, node: lastClicked.current, range, innermost });
    });
    // The workbench's shortcuts hold here too.
    document.addEventListener(
      'keydown',
      (event) => dispatchEvent(new window.KeyboardEvent('keydown', event)) || event.preventDefault(),
    );
    setBuilt({ shown, painter: new Painter(shown) });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!shown) return;
    if (event.key === 'Enter' && hovered) onPick?.({ shown, node: shown.idOf(hovered)! });
    const next = nodeAfterKey(shown, hovered ?? focused, event.key);
    if (next || event.key === 'Enter') event.preventDefault();
    if (!next) return;
    setHovered(next);
    elementAt(next).scrollIntoView({ block: 'nearest' });
  };

  useEffect(() => painter?.setPlain(isPlain || page.kind !== 'html'), [painter, isPlain, page.kind]);
  useEffect(() => painter?.paint(layers, lastClicked.current), [painter, layers]);
  useEffect(() => {
    if (!shown || !focused) return;
    const { top, bottom } = shown.boxOf(focused);
    if (bottom < 0 || top > shown.window.innerHeight) elementAt(focused).scrollIntoView({ block: 'center' });
  }, [shown, focused]);

  if (!nodes) return <Awaiting problem={problem}>Reading the page</Awaiting>;
  return (
    <div
      className="page-frame"
      role="application"
      tabIndex={0}
      aria-label={`${page.title}. The arrow keys move through the page${onPick ? ', and Enter picks' : ''}`}
      aria-busy={!shown}
      onKeyDown={onKeyDown}
      onBlur={() => setHovered(undefined)}
      onPointerLeave={() => setHovered(undefined)}
    >
      <iframe
        title={page.title}
        sandbox="allow-same-origin"
        src={`/shown/${page.id}/frame`}
        tabIndex={-1}
        onLoad={({ currentTarget }) => currentTarget.contentDocument && build(currentTarget.contentDocument)}
      />
      {shown && focused && <NodeBox shown={shown} node={focused} className="focused" />}
      {shown && hovered && onPick && (hovered !== focused || labelOf) && (
        <NodeBox shown={shown} node={hovered} className="hovered">
          {labelOf?.(shown.idOf(hovered)!) ?? nameOf(hovered)}
        </NodeBox>
      )}
    </div>
  );
}
