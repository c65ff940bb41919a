import {
  Background,
  BaseEdge,
  Controls,
  Handle,
  Position,
  ReactFlow,
  useReactFlow,
  useViewportStore,
  type Edge,
  type EdgeProps,
  type Node,
  type NodeProps,
} from '@xyflow/react';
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
import { useEffect, useMemo, type ReactNode } from 'react';
import { counted } from '../ui/wording.js';
import { layOut, pathThrough, SIZE, type Point } from './layout.js';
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

type LinkEdge = Edge<{ lanes: readonly Point[] }>;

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
const FITTING = { maxZoom: 1, padding: '16px' } as const;

export const iconOf = (kind: string): LucideIcon => ICONS[kind] ?? Box;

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

function LinkLine({ sourceX, sourceY, targetX, targetY, data }: EdgeProps<LinkEdge>): ReactNode {
  return <BaseEdge path={pathThrough({ x: sourceX, y: sourceY }, data!.lanes, { x: targetX, y: targetY })} />;
}

/** Keeps all parts in view when the pane changes its size. */
function Refitting(): ReactNode {
  const { fitView } = useReactFlow();
  const size = useViewportStore(({ width, height }) => `${width} ${height}`);
  useEffect(() => void fitView(FITTING), [fitView, size]);
  return null;
}

const NODE_TYPES = { part: PartBox };
const EDGE_TYPES = { link: LinkLine };

export function Graph({ parts, pipe, selected, onSelect, onConnect }: GraphProps): ReactNode {
  const { places, links } = useMemo(() => layOut(parts), [parts]);
  const nodes = parts.map((part): PartNode => {
    const { status, records }: { status?: string; records?: number } =
      (part.section === 'deliver'
        ? pipe.deliveries.find(({ name }) => name === part.name)
        : pipe.nodes.find(({ node }) => node === part.name)) ?? {};
    const data = { part, status, records, isSelected: part.id === selected };
    const { x, y } = places.get(part)!;
    return { id: part.id, type: 'part', position: { x, y: y - SIZE.height / 2 }, ...SIZE, measured: SIZE, data };
  });
  const edges = links.map(({ from, to, lanes }): LinkEdge => ({
    id: `${from.id} ${to.id}`,
    type: 'link',
    source: from.id,
    target: to.id,
    data: { lanes },
  }));
  const partWith = (wanted: string): Part => parts.find(({ id }) => id === wanted)!;
  return (
    <ReactFlow
      key={parts.length}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      minZoom={0.2}
      fitView
      fitViewOptions={FITTING}
      nodesDraggable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      onNodeClick={(_event, { id }) => onSelect(id)}
      onPaneClick={() => onSelect(undefined)}
      onConnect={({ source, target }) => onConnect(partWith(source).name, partWith(target))}
    >
      <Refitting />
      <Background />
      <Controls showInteractive={false} fitViewOptions={FITTING} />
    </ReactFlow>
  );
}
