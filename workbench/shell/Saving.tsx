// Ctrl-S, and what the user must decide before their work can be kept.
import { useEffect, useRef, type ReactNode } from 'react';
import { Button } from '../ui/controls.js';
import { Remedies } from '../ui/Remedies.js';
import { ProblemNote } from '../ui/states.js';
import { saveKept, useUnsaved } from './kept.js';
import { inform, report } from './Notices.js';

type Save = () => unknown;

const savers: { readonly current: Save }[] = [];

/** While the component is shown, Ctrl-S calls this. Of several, the one that was shown last is called. */
export function useSave(save: Save): void {
  const latest = useRef(save);
  useEffect(() => void (latest.current = save));
  useEffect(() => {
    savers.push(latest);
    return () => void savers.splice(savers.indexOf(latest), 1);
  }, []);
}

async function saveScreen(): Promise<void> {
  const saver = document.querySelector('dialog[open]') ? undefined : savers.at(-1);
  if (saver) await saver.current();
  else if (await saveKept()) inform('Your work is kept');
}

addEventListener('keydown', (event) => {
  if (event.key?.toLowerCase() !== 's' || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  // The field that has the focus takes effect first.
  setTimeout(() => saveScreen().catch(report));
});

export function Rivalries(): ReactNode {
  const contested = useUnsaved().filter(({ rival }) => rival);
  return contested.map((entry) => {
    const name = entry.key.replace(/^[^/]*\//, '');
    const choice = (): ReactNode => (
      <>
        <Button onClick={() => entry.settle('mine')}>Keep this tab’s</Button>
        <Button onClick={() => entry.settle('theirs')}>Take the other tab’s</Button>
      </>
    );
    return (
      <div key={entry.key} className="notice">
        <Remedies controls={{ 'changed-elsewhere': choice }}>
          <ProblemNote problem={{ code: 'changed-elsewhere', cause: `another tab has changed “${name}” as well` }} />
        </Remedies>
      </div>
    );
  });
}
