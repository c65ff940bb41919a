import { Copy, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { ask } from '../shell/api.js';
import { inform, report } from '../shell/Notices.js';
import { Button } from '../ui/controls.js';
import { Awaiting } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';

function Copyable({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <div className="row">
      <input
        className="code spacer"
        aria-label={label}
        readOnly
        value={text}
        onFocus={({ target }) => target.select()}
      />
      <Button
        icon={Copy}
        aria-label={`Copy the ${label.toLowerCase()}`}
        onClick={() => navigator.clipboard.writeText(text).then(() => inform('Copied'), report)}
      >
        Copy
      </Button>
    </div>
  );
}

export function Pairing(): ReactNode {
  const { answer, problem, refresh } = useAnswer<{ folder: string; key: string }>('workbench/pairing');
  if (!answer) return <Awaiting problem={problem} />;
  return (
    <div className="start scroll">
      <div className="start-column">
        <header>
          <h1>Take data as you browse</h1>
          <p className="muted">
            The extension reads the page in front of you, logged in or not, and talks only to this server.
          </p>
        </header>
        <ol className="steps">
          <li>
            <h2>Install it</h2>
            <p className="muted">
              Open <code>chrome://extensions</code>, switch on developer mode, choose “Load unpacked” and give this
              folder.
            </p>
            <Copyable label="Folder" text={answer.folder} />
          </li>
          <li>
            <h2>Pair it</h2>
            <p className="muted">Click its icon and paste this code.</p>
            <Copyable label="Pairing code" text={`${location.origin}#${answer.key}`} />
            <Button
              icon={RefreshCw}
              look="quiet"
              onClick={() => ask('DELETE', 'workbench/pairing').then(refresh, report)}
            >
              Unpair, and make a new code
            </Button>
          </li>
          <li>
            <h2>Select anything</h2>
            <p className="muted">
              Drag over a list or a table, and click the icon to get it as a table. Gather pieces of several pages on
              its clipboard, or send the whole page to the builder.
            </p>
          </li>
        </ol>
      </div>
    </div>
  );
}
