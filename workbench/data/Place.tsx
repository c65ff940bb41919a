import { MapPinOff, X } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { PageFrame } from '../page/PageFrame.js';
import type { Layer } from '../page/painter.js';
import type { CellPlace } from '../shell/api.js';
import { IconButton } from '../ui/controls.js';
import { Awaiting, Empty, ProblemNote } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';

interface PlaceProps {
  readonly table: string;
  readonly row: number;
  readonly column: string;
  onClose(): void;
}

/** Where the value of a cell came from, and that place in its page. */
export function Place({ table, row, column, onClose }: PlaceProps): ReactNode {
  const query = new URLSearchParams({ row: String(row), column });
  const { answer, problem } = useAnswer<CellPlace>(`workbench/tables/${table}/place?${query}`);
  return (
    <aside className="pane" aria-label="Origin">
      <div className="bar">
        <h3 className="spacer clipped">
          Origin of {column} in row {row + 1}
        </h3>
        <IconButton icon={X} label="Close the origin" onClick={onClose} />
      </div>
      {answer ? <Origin {...answer} /> : <Awaiting problem={problem} />}
    </aside>
  );
}

function Origin({ origin, page, node, problem }: CellPlace): ReactNode {
  const layers = useMemo(
    (): Layer[] => (node === undefined ? [] : [{ marks: [[node, node]], colour: 2, isStrong: true }]),
    [node],
  );
  if (!origin) {
    return (
      <Empty icon={MapPinOff} title="No origin is known">
        The cell is empty, or is computed from many rows.
      </Empty>
    );
  }
  const facts = {
    Text: origin.text,
    Source: page?.address ?? origin.page,
    Sheet: origin.sheet,
    Page: origin.pdfPage?.toString(),
    [origin.sheet ? 'Row' : 'Line']: origin.line?.toString(),
    Column: origin.header,
    Node: origin.xpath,
    Rule: origin.rule,
    Fetched: origin.fetchedAt && new Date(origin.fetchedAt).toLocaleString(),
  };
  return (
    <>
      <dl className="facts">
        {Object.entries(facts)
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd className="clipped" title={value}>
                {value}
              </dd>
            </div>
          ))}
      </dl>
      {problem && <ProblemNote problem={problem} isWarning />}
      {page && <PageFrame key={page.id} page={page} layers={layers} focus={node} />}
    </>
  );
}
