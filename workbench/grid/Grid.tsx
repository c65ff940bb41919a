import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { useEffect, useId, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Dataset } from '../shell/api.js';
import { matching, nextSorting, orderOf, widthsOf, type Sorting } from './arrange.js';
import './grid.css';

interface GridProps {
  readonly label: string;
  readonly table: Pick<Dataset, 'columns' | 'rows'>;
  /** Shows only the rows that hold this text. */
  readonly search?: string;
  /** A column to bring into view. */
  readonly reveal?: string;
  colourOf?(column: string): string | undefined;
  /** `row` counts in the table, however it is sorted here. */
  onCell?(row: number, column: string): void;
  /** Hears which rows are shown, in their order. */
  onShown?(rows: readonly number[]): void;
}

const ROW_HEIGHT = 30;
const MOVES: Readonly<Record<string, readonly [down: number, right: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

const within = (value: number, count: number): number => Math.max(0, Math.min(count - 1, value));

/** A table of any length. Only the rows in view are in the document. */
export function Grid({ label, table, search = '', reveal, colourOf, onCell, onShown }: GridProps): ReactNode {
  const { columns, rows } = table;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [sorting, setSorting] = useState<Sorting>();
  const [cursor, setCursor] = useState<readonly [row: number, column: number]>();
  const sorted = useMemo(() => orderOf(rows, sorting), [rows, sorting]);
  const order = useMemo(() => matching(sorted, rows, search), [sorted, rows, search]);
  useEffect(() => onShown?.(order), [order, onShown]);
  // The cursor stays with its row through a search or a sort, and is gone while that row is hidden.
  const active = useMemo((): readonly [place: number, column: number] | undefined => {
    const place = cursor && cursor[1] < columns.length ? order.indexOf(cursor[0]) : -1;
    return place < 0 ? undefined : [place, cursor![1]];
  }, [cursor, order, columns.length]);
  const widths = useMemo(() => widthsOf({ columns, rows }), [columns, rows]);
  const virtual = useVirtualizer({
    count: order.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
    scrollPaddingEnd: ROW_HEIGHT,
  });

  const showColumn = (column: number): void => {
    const headers = scroller.current!.querySelectorAll('[role=columnheader]');
    headers[column + 1]?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  };
  const revealed = columns.findIndex(({ name }) => name === reveal);
  useEffect(() => {
    if (revealed >= 0) showColumn(revealed);
  }, [revealed]);

  const choose = (place: number, column: number): void => {
    setCursor([order[place]!, column]);
    onCell?.(order[place]!, columns[column]!.name);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = MOVES[event.key];
    if (event.target !== event.currentTarget || order.length === 0) return;
    if (event.key === 'Enter') choose(active?.[0] ?? 0, active?.[1] ?? 0);
    if (!move) return;
    event.preventDefault();
    const place = active ? within(active[0] + move[0], order.length) : 0;
    const column = active ? within(active[1] + move[1], columns.length) : 0;
    setCursor([order[place]!, column]);
    showColumn(column);
    virtual.scrollToIndex(place);
  };
  const shown = virtual.getVirtualItems();

  return (
    <div
      ref={scroller}
      className="grid"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={order.length + 1}
      aria-activedescendant={shown.some(({ index }) => index === active?.[0]) ? id : undefined}
      style={{ '--columns': widths } as object}
      onKeyDown={onKeyDown}
    >
      <div className="grid-row grid-head" role="row">
        <div role="columnheader" className="row-number">
          #
        </div>
        {columns.map(({ name, type }, column) => (
          <div key={name} role="columnheader" aria-sort={sorting?.column === column ? sorting.way : undefined}>
            <button className="row" title={`Sort by ${name}`} onClick={() => setSorting(nextSorting(sorting, column))}>
              {colourOf?.(name) && <span className="swatch" style={{ color: colourOf(name) }} />}
              <span className="clipped">{name}</span>
              {type && type !== 'text' && <small>{type}</small>}
              {sorting?.column === column && (sorting.way === 'ascending' ? <ArrowUp /> : <ArrowDown />)}
            </button>
          </div>
        ))}
      </div>
      <div className="grid-body" role="rowgroup" style={{ height: virtual.getTotalSize() }}>
        {shown.map(({ index: place, start }) => (
          <div key={place} className="grid-row" role="row" aria-rowindex={place + 2} style={{ top: start }}>
            <div role="rowheader" className="row-number">
              {order[place]! + 1}
            </div>
            {rows[order[place]!]!.map((cell, column) => {
              const isActive = active?.[0] === place && active[1] === column;
              return (
                <div
                  key={column}
                  id={isActive ? id : undefined}
                  role="gridcell"
                  aria-selected={isActive}
                  className={cell === null ? 'absent' : typeof cell}
                  title={typeof cell === 'string' && cell.length > 30 ? cell : undefined}
                  onClick={() => choose(place, column)}
                >
                  {cell}
                </div>
              );
            })}
          </div>
        ))}
      </div>
      {order.length === 0 && search && (
        <div role="row">
          <p role="gridcell" className="padded muted">
            No record holds “{search}”.
          </p>
        </div>
      )}
    </div>
  );
}
