import { Background, Controls, Handle, Position, ReactFlow, type Edge, type Node, type NodeProps } from '@xyflow/react';
import {
  ArrowDownUp,
  Box,
  Database,
  FileCode2,
  FileText,
  Funnel,
  Mail,
  Merge,
  Rss,
  Sigma,
  Table2,
  Webhook,
  Wheat,
  type LucideIcon,
} from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { counted } from '../ui/wording.js';
import type { Part, PipeDetails } from './model.js';
import { TONES } from './wording.js';

interface GraphProps {
  readonly parts: readonly Part[];
  readonly pipe: PipeDetails;
  readonly selected?: string;
  onSelect(id: string | undefined): void;
  onConnect(input: string, reader: Part): void;
}

type PartNode = Node<{ part: Part; status?: string; records?: number; isSelected: boolean }>;

const SIZE = { width: 188, height: 56 };
const GAP = { x: 56, y: 20 };
const ICONS: Readonly<Record<string, LucideIcon>> = {
  ...{
    wrapper: FileCode2,
    harvest: Wheat,
    read: FileText,
    tables: Table2,
    text: FileText,
    file: FileText,
    html: FileText,
    xml: FileText,
  },
  ...{ filter: Funnel, sort: ArrowDownUp, union: Merge, fuse: Merge, datalog: Sigma, xmlql: Sigma },
  ...{ webhook: Webhook, mail: Mail, atom: Rss, database: Database },
};
const FITTING = { maxZoom: 1, padding: 0.08 };

export const iconOf = (kind: string): LucideIcon => ICONS[kind] ?? Box;

const inputsOf = (part: Part, parts: readonly Part[]): Part[] =>
  parts.filter(({ name, section }) => section !== 'deliver' && part.inputs.includes(name));

/** A part stands to the right of all that it reads, and deliveries stand last. */
function columnsOf(parts: readonly Part[]): Part[][] {
  const columns: Part[][] = [];
  let waiting = parts.filter(({ section }) => section !== 'deliver');
  while (waiting.length > 0) {
    const ready = waiting.filter((part) => inputsOf(part, waiting).length === 0);
    // A cycle is a fault of the text, and still has to be drawn.
    const column = ready.length > 0 ? ready : waiting;
    columns.push(column);
    waiting = waiting.filter((part) => !column.includes(part));
  }
  return [...columns, parts.filter(({ section }) => section === 'deliver')];
}

/** Each part is as near as it can be to the height of its inputs, so that lines seldom pass behind another. */
function placesOf(parts: readonly Part[]): Map<Part, { x: number; y: number }> {
  const places = new Map<Part, { x: number; y: number }>();
  const step = SIZE.height + GAP.y;
  columnsOf(parts).forEach((column, index) => {
    const wishOf = (part: Part): number => {
      const heights = inputsOf(part, parts).map((input) => places.get(input)?.y ?? 0);
      return heights.reduce((sum, height) => sum + height, 0) / (heights.length || 1);
    };
    let y = -Infinity;
    for (const part of column.toSorted((a, b) => wishOf(a) - wishOf(b))) {
      const alike = column.filter((other) => wishOf(other) === wishOf(part)).length;
      y = Math.max(y + step, wishOf(part) - ((alike - 1) * step) / 2);
      places.set(part, { x: index * (SIZE.width + GAP.x), y });
    }
  });
  return places;
}

function PartBox({ data: { part, status, records, isSelected } }: NodeProps<PartNode>): ReactNode {
  const Icon = iconOf(part.kind);
  return (
    <>
      {part.section !== 'sources' && <Handle type="target" position={Position.Left} />}
      <button className={`card part ${part.section}`} aria-pressed={isSelected}>
        <Icon />
        <span className="spacer clipped">
          <strong>{part.name}</strong>
          <small className="muted">
            {[part.kind, records !== undefined && counted(records, 'record')].filter(Boolean).join(' · ')}
          </small>
        </span>
        {status && <span className={`dot ${TONES[status] ?? ''}`} role="img" aria-label={status} title={status} />}
      </button>
      {part.section !== 'deliver' && <Handle type="source" position={Position.Right} />}
    </>
  );
}

const NODE_TYPES = { part: PartBox };

export function Graph({ parts, pipe, selected, onSelect, onConnect }: GraphProps): ReactNode {
  const places = useMemo(() => placesOf(parts), [parts]);
  const nodes = parts.map((part): PartNode => {
    const { status, records } = (part.section !== 'deliver' && pipe.nodes.find(({ node }) => node === part.name)) || {};
    const data = { part, status, records, isSelected: part.id === selected };
    return { id: part.id, type: 'part', position: places.get(part)!, ...SIZE, measured: SIZE, data };
  });
  const edges = parts.flatMap((part) =>
    inputsOf(part, parts).map(({ id }): Edge => ({ id: `${id} ${part.id}`, source: id, target: part.id })),
  );
  const partWith = (wanted: string): Part => parts.find(({ id }) => id === wanted)!;
  return (
    <ReactFlow
      key={parts.length}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      fitView
      fitViewOptions={FITTING}
      nodesDraggable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      onNodeClick={(_event, { id }) => onSelect(id)}
      onPaneClick={() => onSelect(undefined)}
      onConnect={({ source, target }) => onConnect(partWith(source).name, partWith(target))}
    >
      <Background />
      <Controls showInteractive={false} fitViewOptions={FITTING} />
    </ReactFlow>
  );
}
