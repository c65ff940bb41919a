import { ArrowRight, CircleDot, FileUp, Globe, Store } from 'lucide-react';
import { useEffect, useState, type DragEvent, type ReactNode } from 'react';
import { withRetry, type Retry } from '../builder/loading.js';
import { loadingControls } from '../builder/remedies.js';
import { problemIn, type Problem, type Reading } from '../shell/api.js';
import { addressOf, openAddress, openShop, upload } from '../shell/opening.js';
import { Button, Check } from '../ui/controls.js';
import { FileButton } from '../ui/FileButton.js';
import { Remedies } from '../ui/Remedies.js';
import { Loading, ProblemNote } from '../ui/states.js';
import { useAction } from '../ui/useAction.js';
import { FolderFiles } from './FolderFiles.js';
import { OtherBrowser, Recording, startRecording } from './Recording.js';
import './start.css';

/** The route may hold an address that could not be opened, and `failure` then says why. */
export function Start({ route, failure }: { route: readonly string[]; failure?: Problem }): ReactNode {
  const [address, setAddress] = useState(route[0] ?? '');
  const [browser, setBrowser] = useState(false);
  const [isOver, setOver] = useState(false);
  const { isBusy, problem = isBusy ? undefined : failure, run } = useAction();
  const [reading, setReading] = useState<Reading>({});
  const [recordings, setRecordings] = useState(0);
  const open = (retry: Retry = {}): void => {
    const way = { browser: retry.browser ?? browser, reading: retry.reading ? withRetry(reading, retry) : {} };
    setBrowser(way.browser);
    setReading(way.reading);
    run(() => openAddress(addressOf(address), way));
  };
  const record = (cdp?: string): void =>
    run(() => startRecording(addressOf(address), cdp).then(() => setRecordings(recordings + 1)));
  const openFile = (file: File): void =>
    run(async () => {
      const name = await upload(file);
      // A remedy opens it again by this name.
      setAddress(name);
      await openAddress(name);
    });
  const recordLogin = (): ReactNode => <Button onClick={() => record()}>Record the login</Button>;
  const elsewhere = (): ReactNode => <OtherBrowser onChosen={record} />;
  const controls = {
    ...loadingControls(open),
    login: recordLogin,
    '--cdp': elsewhere,
    '--remote-debugging-port': elsewhere,
  };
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
            open();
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
          <div className="row start-ways">
            <Check label="Load it in a browser, with its scripts and frames" checked={browser} onChange={setBrowser} />
            <Button
              icon={CircleDot}
              look="quiet"
              title="Log in, search and point at values in a window. The wrapper does it again"
              onClick={({ currentTarget }) => currentTarget.form!.reportValidity() && record()}
            >
              Record steps
            </Button>
          </div>
        </form>
        <Recording key={recordings} onEnd={run} />
        <Remedies controls={controls}>{problem && <ProblemNote problem={problem} />}</Remedies>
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
