import { ArrowRight, FileCode2, FileUp, Globe, MousePointerClick, Store, Table2 } from 'lucide-react';
import { useEffect, useState, type DragEvent, type ReactNode } from 'react';
import { useBuilder } from '../builder/store.js';
import { openTableFile } from '../data/tables.js';
import { problemIn, type FolderListing, type Problem } from '../shell/api.js';
import { addressOf, openAddress, openShop, upload } from '../shell/opening.js';
import { hashOf } from '../shell/route.js';
import { Button, Check } from '../ui/controls.js';
import { FileButton } from '../ui/FileButton.js';
import { Loading, ProblemNote } from '../ui/states.js';
import { useAction, type Action } from '../ui/useAction.js';
import { useAnswer } from '../ui/useAnswer.js';
import './start.css';

/** The route may hold an address that could not be opened, and `failure` then says why. */
export function Start({ route, failure }: { route: readonly string[]; failure?: Problem }): ReactNode {
  const [address, setAddress] = useState(route[0] ?? '');
  const [browser, setBrowser] = useState(false);
  const [isOver, setOver] = useState(false);
  const { isBusy, problem = isBusy ? undefined : failure, run } = useAction();
  const openFile = (file: File): void => run(async () => openAddress(await upload(file)));
  const onDrag = (event: DragEvent): void => {
    event.preventDefault();
    setOver(event.type === 'dragover');
    const [file] = event.type === 'drop' ? event.dataTransfer.files : [];
    if (file) openFile(file);
  };
  return (
    <div className={`start scroll ${isOver ? 'over' : ''}`} onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
      <div className="start-column">
        <header>
          <h1>Turn a page into data</h1>
          <p className="muted">Open a page and click the values you want. Wrapsmith writes the wrapper.</p>
        </header>
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            run(() => openAddress(addressOf(address), { browser }));
          }}
        >
          <div className="address-box">
            <Globe />
            <input
              aria-label="Address of a page"
              placeholder="https://example.org/products"
              autoFocus
              required
              spellCheck={false}
              value={address}
              onChange={({ target }) => setAddress(target.value)}
            />
            <Button type="submit" look="primary" icon={ArrowRight} isBusy={isBusy}>
              Open
            </Button>
          </div>
          <Check
            label="Let its scripts build the page first, in a browser of its own"
            checked={browser}
            onChange={setBrowser}
          />
        </form>
        {problem && <ProblemNote problem={problem} />}
        <div className="start-choices">
          <button className="card choice" onClick={() => run(openShop)}>
            <Store />
            <strong>Try the example shop</strong>
            <span className="muted">Three pages of products, each with a page of its own.</span>
          </button>
          <FileButton className="card choice" icon={FileUp} onFile={openFile}>
            <strong>Drop or choose a file</strong>
            <span className="muted">A saved page, a PDF, a wrapper or a spreadsheet.</span>
          </FileButton>
        </div>
        <FolderFiles run={run} />
      </div>
    </div>
  );
}

function FolderFiles({ run }: Pick<Action, 'run'>): ReactNode {
  const { answer: listing } = useAnswer<FolderListing>('workbench/folder');
  const unsaved = useBuilder(({ file, text, saved }) => (text && text !== saved ? file : undefined));
  if (!listing) return null;
  const { folder, wrappers, tables } = listing;
  return (
    <section className="stack start-files">
      <div className="row">
        <h2 className="heading">In this folder</h2>
        <code className="muted clipped">{folder}</code>
      </div>
      <div className="card">
        {unsaved && (
          <a className="item" href={hashOf('builder')}>
            <MousePointerClick />
            <span className="spacer clipped">{unsaved}</span>
            <span className="badge warning">Not saved</span>
          </a>
        )}
        {[...wrappers, ...tables].map((file) => (
          <button
            key={file}
            className="item"
            onClick={() => run(() => (tables.includes(file) ? openTableFile(file) : openAddress(file)))}
          >
            {tables.includes(file) ? <Table2 /> : <FileCode2 />}
            <span className="spacer clipped">{file}</span>
            <span className="muted">{tables.includes(file) ? 'Table' : 'Wrapper'}</span>
          </button>
        ))}
        {!unsaved && wrappers.length + tables.length === 0 && (
          <p className="muted padded">The wrappers that you save will be listed here.</p>
        )}
      </div>
    </section>
  );
}

/** Opens what the command line or the extension has named. */
export function Opening({ route }: { route: readonly string[] }): ReactNode {
  const [named] = useState(route);
  const [failure, setFailure] = useState<Problem>();
  useEffect(() => {
    const [address = '', known] = named;
    openAddress(address, { known }).catch((error) => setFailure(problemIn(error)));
  }, [named]);
  return failure ? <Start route={named} failure={failure} /> : <Loading>Opening</Loading>;
}
