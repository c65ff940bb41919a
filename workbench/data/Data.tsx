import { FileUp, Merge, Sigma, Table2 } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import type { TableSummary } from '../shell/api.js';
import { report } from '../shell/Notices.js';
import { upload } from '../shell/opening.js';
import { hashOf } from '../shell/route.js';
import { FileButton } from '../ui/FileButton.js';
import { Split } from '../ui/Split.js';
import { Empty, Loading } from '../ui/states.js';
import { Fusion } from './Fusion.js';
import { KeptTable } from './KeptTable.js';
import { Preview } from './Preview.js';
import { Rules } from './Rules.js';
import { openTableFile, refreshTables, useTables } from './tables.js';
import './data.css';

const TOOLS = [
  { path: 'rules', title: 'Rules', icon: Sigma, View: Rules },
  { path: 'fuse', title: 'Fuse', icon: Merge, View: Fusion },
];

const openFile = (file: File): void => void upload(file).then(openTableFile).catch(report);

function NoTables(): ReactNode {
  const actions = (
    <>
      <FileButton look="primary" icon={FileUp} onFile={openFile}>
        Open a data file
      </FileButton>
      <a className="button" href={hashOf('builder')}>
        Go to the builder
      </a>
    </>
  );
  return (
    <Empty icon={Table2} title="No tables yet" actions={actions}>
      Run a wrapper, take a table from a page, or open a CSV, Excel or JSON file. Then query, fuse and export them here.
    </Empty>
  );
}

function Sidebar({ tables, current }: { tables: readonly TableSummary[]; current?: string }): ReactNode {
  return (
    <aside className="pane sidebar tables" aria-label="Tables">
      <div className="bar top">
        <h1 className="spacer">Data</h1>
        <FileButton
          className="button quiet icon"
          icon={FileUp}
          aria-label="Open a data file"
          title="Open a data file"
          onFile={openFile}
        />
      </div>
      <div className="list scroll">
        <h2 className="heading list-heading">Tables</h2>
        {tables.map(({ id, name, size }) => (
          <a key={id} className="item" href={hashOf('data', id)} title={name} aria-current={id === current}>
            <Table2 />
            <span className="spacer clipped">{name}</span>
            <span className="badge">{size.toLocaleString('en')}</span>
          </a>
        ))}
        <h2 className="heading list-heading">Combine</h2>
        {TOOLS.map(({ path, title, icon: Icon }) => (
          <a key={path} className="item" href={hashOf('data', path)} aria-current={path === current}>
            <Icon />
            {title}
          </a>
        ))}
      </div>
    </aside>
  );
}

/** The route is a tool, a table's id with or without `columns`, or `file` and a file's name. */
export function Data({ route: [path, part] }: { route: readonly string[] }): ReactNode {
  const tables = useTables();
  // The extension adds a table, and then leads here.
  useEffect(() => void refreshTables().catch(report), [path]);
  if (!tables) return <Loading />;
  const file = path === 'file' ? part : undefined;
  if (tables.length === 0) return file ? <Preview key={file} file={file} /> : <NoTables />;
  const tool = TOOLS.find((each) => each.path === path);
  const table = tables.find(({ id }) => id === path) ?? tables.at(-1)!;
  const view = (): ReactNode => {
    if (file) return <Preview key={file} file={file} />;
    if (tool) return <tool.View tables={tables} />;
    return part === 'columns' ? <Preview key={table.id} table={table} /> : <KeptTable key={table.id} {...table} />;
  };
  return (
    <Split label="Width of the list of tables" share={17}>
      <Sidebar tables={tables} current={file || tool ? path : table.id} />
      {view()}
    </Split>
  );
}
