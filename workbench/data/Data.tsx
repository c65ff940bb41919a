import { FileUp, Merge, Sigma, Table2, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { report } from '../shell/Notices.js';
import { upload } from '../shell/opening.js';
import { hashOf } from '../shell/route.js';
import { IconButton, Setting } from '../ui/controls.js';
import { FileButton } from '../ui/FileButton.js';
import { Split } from '../ui/Split.js';
import { Empty } from '../ui/states.js';
import { Fusion } from './Fusion.js';
import { Rules } from './Rules.js';
import { closeTable, openTableFile, renameTable, useData } from './tables.js';
import { TableView } from './TableView.js';
import './data.css';

const TOOLS = [
  { path: 'rules', title: 'Rules', hint: 'Datalog', icon: Sigma, View: Rules },
  { path: 'fuse', title: 'Fuse', hint: 'match and merge', icon: Merge, View: Fusion },
];

const openFile = (file: File): void => void upload(file).then(openTableFile).catch(report);

export function Data({ route: [path] }: { route: readonly string[] }): ReactNode {
  const tables = useData((state) => state.tables);
  const tool = TOOLS.find((each) => each.path === path);
  const table = tool ? undefined : (tables.find(({ id }) => id === path) ?? tables.at(-1));
  if (tables.length === 0) {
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
        Run a wrapper, take a table from a page, or open a CSV, Excel or JSON file. Then query, fuse and export them
        here.
      </Empty>
    );
  }
  return (
    <Split label="Width of the list of tables" share={17}>
      <aside className="pane sidebar" aria-label="Tables">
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
            <a key={id} className="item" href={hashOf('data', id)} aria-current={id === table?.id}>
              <Table2 />
              <span className="spacer clipped">{name}</span>
              <span className="badge">{size.toLocaleString('en')}</span>
            </a>
          ))}
          <h2 className="heading list-heading">Combine</h2>
          {TOOLS.map(({ path, title, hint, icon: Icon }) => (
            <a key={path} className="item" href={hashOf('data', path)} aria-current={path === tool?.path}>
              <Icon />
              <span className="spacer">{title}</span>
              <small className="muted clipped">{hint}</small>
            </a>
          ))}
        </div>
      </aside>
      {table ? (
        <TableView
          key={table.id}
          name={table.name}
          table={table}
          actions={<IconButton icon={Trash2} label="Close this table" onClick={() => closeTable(table.id)} />}
        >
          <h2 className="file-name">
            <Setting
              aria-label="Name of the table"
              value={table.name}
              onCommit={(name) => renameTable(table.id, name)}
            />
          </h2>
        </TableView>
      ) : (
        tool && <tool.View tables={tables} />
      )}
    </Split>
  );
}
