import { Download, Table2, TriangleAlert } from 'lucide-react';
import { useDeferredValue, useState, type ReactNode } from 'react';
import { exportItems, exportTable } from '../grid/export.js';
import { Grid } from '../grid/Grid.js';
import { Problems } from '../grid/Problems.js';
import type { Dataset } from '../shell/api.js';
import { report } from '../shell/Notices.js';
import { Button } from '../ui/controls.js';
import { Menu } from '../ui/Menu.js';
import { Split } from '../ui/Split.js';
import { Empty, ProblemNote } from '../ui/states.js';
import { counted } from '../ui/wording.js';
import { Place } from './Place.js';

interface TableViewProps {
  readonly name: string;
  readonly table: Dataset;
  /** The title. */
  readonly children: ReactNode;
  readonly actions?: ReactNode;
}

/** A table to search, sort, and export as it is shown. A click on a cell shows where its value came from. */
export function TableView({ name, table, children, actions }: TableViewProps): ReactNode {
  const [search, setSearch] = useState('');
  const searched = useDeferredValue(search);
  const [cell, setCell] = useState<{ table: string; row: number; column: string }>();
  const [showsProblems, setShowsProblems] = useState(false);
  const [shown, setShown] = useState<readonly number[]>();
  const { id, size, problems } = table;
  const count = size === 0 ? 0 : (shown?.length ?? size);
  return (
    <section className="pane" aria-label={name}>
      <div className="bar top table-bar">
        {children}
        <span className="badge">
          {count < size && `${count.toLocaleString('en')} of `}
          {counted(size, 'record')}
        </span>
        <span className="spacer" />
        {problems.length > 1 && (
          <Button
            icon={TriangleAlert}
            look="quiet"
            aria-pressed={showsProblems}
            onClick={() => setShowsProblems(!showsProblems)}
          >
            {counted(problems.length, 'warning')}
          </Button>
        )}
        <input
          type="search"
          aria-label="Search the table"
          placeholder="Search"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        {actions}
        <Menu
          label="Export"
          icon={Download}
          look="primary"
          items={exportItems((format) => exportTable(table, name, format, shown).catch(report))}
        />
      </div>
      {problems[0] &&
        (showsProblems ? <Problems problems={problems} /> : <ProblemNote problem={problems[0]} isWarning />)}
      <Split label="Width of the table" share={55}>
        {size === 0 ? (
          <Empty icon={Table2} title="No records" />
        ) : (
          <Grid
            label={name}
            table={table}
            search={searched}
            onShown={setShown}
            onCell={(row, column) => setCell({ table: id, row, column })}
          />
        )}
        {cell?.table === id && <Place {...cell} onClose={() => setCell(undefined)} />}
      </Split>
    </section>
  );
}
