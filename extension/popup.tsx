import '../workbench/ui/theme.css';
import '../workbench/ui/ui.css';
import './popup.css';
import { MousePointerClick, Unlink } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import type { PageInfo } from '../workbench/shell/api.js';
import { hashOf } from '../workbench/shell/route.js';
import { Button, Field, IconButton } from '../workbench/ui/controls.js';
import { ProblemNote } from '../workbench/ui/states.js';
import { useAction } from '../workbench/ui/useAction.js';
import { captureActiveTab, type Capture } from './capture.js';
import { Clipboard, Selection } from './pieces.js';
import { call, openWorkbench, useStored } from './stored.js';

async function pair(code: string): Promise<void> {
  await call('hello', {}, code);
  useStored.setState({ code });
}

async function sendToBuilder(capture: Capture): Promise<void> {
  const { address, id } = await call<PageInfo>('page', capture);
  await openWorkbench(hashOf('open', address, id));
}

function Popup({ capture }: { capture?: Capture }): ReactNode {
  const isPaired = useStored(({ code }) => Boolean(code));
  const [typed, setTyped] = useState('');
  const { isBusy, problem, run } = useAction();
  return (
    <>
      <header className="bar top">
        <img src="icon.png" alt="" width={22} height={22} />
        <h1 className="spacer">Wrapsmith</h1>
        {isPaired && (
          <>
            <Button icon={MousePointerClick} disabled={!capture} onClick={() => run(() => sendToBuilder(capture!))}>
              Send page to the builder
            </Button>
            <IconButton icon={Unlink} label="Pair anew" onClick={() => useStored.setState({ code: '' })} />
          </>
        )}
      </header>
      {problem && <ProblemNote problem={problem} />}
      {isPaired ? (
        <>
          <Selection capture={capture} run={run} />
          <Clipboard run={run} />
        </>
      ) : (
        <form
          className="padded stack"
          onSubmit={(event) => {
            event.preventDefault();
            run(() => pair(typed.trim()));
          }}
        >
          <Field label="Pairing code" hint="Copy it from the Extension screen of the workbench.">
            <input
              className="code"
              autoFocus
              required
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
            />
          </Field>
          <Button type="submit" look="primary" isBusy={isBusy}>
            Pair
          </Button>
        </form>
      )}
    </>
  );
}

createRoot(document.getElementById('popup')!).render(<Popup capture={await captureActiveTab()} />);
