// The selection as a table, and the clipboard on which such tables are gathered.
import { Check, Copy, Download, Plus, Table2, TextSelect, X } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { Piece } from '../src/server/workbench/extension/pieces.js';
import { problemIn, type Problem } from '../workbench/shell/api.js';
import { Button, IconButton } from '../workbench/ui/controls.js';
import { download } from '../workbench/ui/download.js';
import { Awaiting, Empty } from '../workbench/ui/states.js';
import type { Action } from '../workbench/ui/useAction.js';
import { counted } from '../workbench/ui/wording.js';
import type { Capture } from './capture.js';
import { call, showTable, useStored } from './stored.js';

type Running = Pick<Action, 'run'>;

const ROWS_SHOWN = 50;

function Ways({ pieces, what, run }: Running & { pieces: readonly Piece[]; what: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const textAs = async (format: string): Promise<string> =>
    (await call<{ text: string }>('text', { pieces: pieces.map(({ html, ...text }) => text), format })).text;
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(await textAs('tsv'));
    setCopied(true);
  };
  const save = async (): Promise<void> =>
    download(`${what}.csv`, new Blob([await textAs('csv')], { type: 'text/csv' }));
  const show = async (): Promise<void> => showTable((await call<string[]>('tables', { pieces, name: what })).at(-1)!);
  return (
    <>
      <IconButton
        icon={isCopied ? Check : Copy}
        label={`Copy the ${what} for a spreadsheet`}
        onClick={() => run(copy)}
      />
      <IconButton icon={Download} label={`Save the ${what} as CSV`} onClick={() => run(save)} />
      <IconButton icon={Table2} label={`Open the ${what} in the workbench`} onClick={() => run(show)} />
    </>
  );
}

export function Selection({ capture, run }: Running & { capture?: Capture }): ReactNode {
  const [{ piece, problem }, setOutcome] = useState<{ piece?: Piece; problem?: Problem }>({});
  const [isAdded, setAdded] = useState(false);
  useEffect(() => {
    if (!capture?.hasSelection) return;
    call<Piece>('selection', capture).then(
      // The page goes with it, so that its cells can be typed and traced.
      (piece) => setOutcome({ piece: { ...piece, html: capture.html, time: capture.time } }),
      (error) => setOutcome({ problem: problemIn(error) }),
    );
  }, [capture]);
  if (!capture?.hasSelection) {
    return (
      <Empty icon={TextSelect} title={capture ? 'Nothing is selected' : 'This tab cannot be read'}>
        Drag over a list or a table of a web page, and click the icon again.
      </Empty>
    );
  }
  if (!piece) return <Awaiting problem={problem}>Making a table</Awaiting>;
  const add = (): void => {
    useStored.setState(({ clipboard }) => ({ clipboard: [...clipboard, { ...piece, title: capture.title }] }));
    setAdded(true);
  };
  return (
    <section aria-label="Selection">
      <div className="bar">
        <h2>Selection</h2>
        <span className="badge">{counted(piece.rows.length, 'row')}</span>
        <span className="spacer" />
        <Ways pieces={[piece]} what="selection" run={run} />
        <Button look="primary" icon={isAdded ? Check : Plus} disabled={isAdded} onClick={add}>
          Add to clipboard
        </Button>
      </div>
      <div className="piece" tabIndex={0} role="group" aria-label="The table">
        <table>
          <thead>
            <tr>
              {piece.columns.map((name, column) => (
                <th key={column}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {piece.rows.slice(0, ROWS_SHOWN).map((cells, row) => (
              <tr key={row}>
                {cells.map((cell, column) => (
                  <td key={column}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

export function Clipboard({ run }: Running): ReactNode {
  const clipboard = useStored((stored) => stored.clipboard);
  if (clipboard.length === 0) return null;
  return (
    <section className="clipboard sidebar" aria-label="Clipboard">
      <div className="bar">
        <h2>Clipboard</h2>
        <span className="badge">{counted(clipboard.length, 'piece')}</span>
        <span className="spacer" />
        <Ways key={clipboard.length} pieces={clipboard} what="clipboard" run={run} />
        <Button look="quiet" onClick={() => useStored.setState({ clipboard: [] })}>
          Clear
        </Button>
      </div>
      <ul className="list">
        {clipboard.map(({ title, url, rows }, index) => (
          <li key={index} className="item" title={url}>
            <span className="spacer clipped">{title || url}</span>
            <span className="muted">{counted(rows.length, 'row')}</span>
            <IconButton
              icon={X}
              label={`Remove ${title}`}
              onClick={() => useStored.setState({ clipboard: clipboard.toSpliced(index, 1) })}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}
