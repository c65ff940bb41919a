import { Copy } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { inform, report } from '../shell/Notices.js';
import { IconButton } from '../ui/controls.js';
import { useAnswer } from '../ui/useAnswer.js';
import type { PipeDetails } from './model.js';
import { pathOf } from './wording.js';

/** The address of what a delivery publishes, if it does. It opens that alone, so it can be given to a feed reader. */
export function Published({ pipe, delivery }: { pipe: PipeDetails; delivery: string }): ReactNode {
  const { answer: paths = {}, refresh } = useAnswer<Record<string, string>>(pathOf(pipe.name, '/published'));
  useEffect(refresh, [refresh, pipe.version]);
  if (!Object.hasOwn(paths, delivery)) return null;
  const address = location.origin + paths[delivery];
  // Browsers have no clipboard for a page of plain HTTP on another machine.
  const copy = async (): Promise<void> => navigator.clipboard.writeText(address);
  return (
    <div className="row published">
      <input
        readOnly
        className="code spacer"
        aria-label={`Address of ${delivery}`}
        value={address}
        onFocus={({ target }) => target.select()}
      />
      <IconButton
        icon={Copy}
        label={`Copy the address of ${delivery}`}
        onClick={() => copy().then(() => inform('Copied'), report)}
      />
    </div>
  );
}
