import { ChevronsRight, CornerDownRight, EyeOff, KeyRound, Rows3 } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import type { PatternOutline } from '../shell/api.js';
import { report } from '../shell/Notices.js';
import { colourOf } from './colours.js';
import { DOCUMENT, edit, useBuilder } from './store.js';

const ICONS = { record: Rows3, page: CornerDownRight, next: ChevronsRight, auxiliary: EyeOff };
const INDENT = 11;

/** Parents before their children. Patterns that hang only under each other come last. */
function inTreeOrder(patterns: readonly PatternOutline[]): Map<PatternOutline, number> {
  const depths = new Map<PatternOutline, number>();
  const visit = (pattern: PatternOutline, depth: number): void => {
    if (depths.has(pattern)) return;
    depths.set(pattern, depth);
    for (const child of patterns) if (child.parent === pattern.name) visit(child, depth + 1);
  };
  for (const pattern of [...patterns.filter(({ parent }) => parent === DOCUMENT), ...patterns]) visit(pattern, 0);
  return depths;
}

export function PatternTree({ patterns }: { patterns: readonly PatternOutline[] }): ReactNode {
  const { preview, selected, pages } = useBuilder();
  const rows = [...inTreeOrder(patterns)];
  const countOf = (name: string): number =>
    pages.reduce((sum, { id }) => sum + (preview.marks?.[id]?.[name]?.length ?? 0), 0);
  const tabStop = patterns.find(({ name }) => name === selected) ?? rows[0]![0];
  const onKeyDown = ({ key, currentTarget }: KeyboardEvent<HTMLElement>, { name }: PatternOutline): void => {
    if (key === 'Delete') edit({ kind: 'remove', pattern: name }).catch(report);
    const other = { ArrowUp: currentTarget.previousElementSibling, ArrowDown: currentTarget.nextElementSibling }[key];
    if (!(other instanceof HTMLElement)) return;
    other.focus();
    other.click();
  };
  return (
    <div className="list pattern-tree" role="tree" aria-label="Patterns">
      {rows.map(([pattern, depth]) => {
        const { name, label, role, options, isKey } = pattern;
        const Icon = role === 'field' ? undefined : ICONS[role];
        const color = role === 'auxiliary' || role === 'page' ? undefined : colourOf(preview, name);
        return (
          <button
            key={name}
            className="item"
            role="treeitem"
            aria-level={depth + 1}
            aria-selected={name === selected}
            aria-current={name === selected}
            tabIndex={pattern === tabStop ? 0 : -1}
            style={{ paddingLeft: 8 + depth * INDENT }}
            onClick={() => useBuilder.setState({ selected: name === selected ? undefined : name })}
            onKeyDown={(event) => onKeyDown(event, pattern)}
          >
            {Icon ? <Icon style={{ color }} /> : <span className="swatch" style={{ color }} />}
            <span className={`clipped ${color ? 'visible' : 'muted'}`}>{label}</span>
            {isKey && <KeyRound aria-label="key" />}
            <small className="muted spacer clipped">
              {role !== 'auxiliary' && [options.type, options.count === 'many' && 'many'].filter(Boolean).join(', ')}
            </small>
            {role !== 'page' && pages.length > 0 && (
              <span className={`badge ${countOf(name) === 0 ? 'warning' : ''}`}>{countOf(name)}</span>
            )}
          </button>
        );
      })}
    </div>
  );
}
