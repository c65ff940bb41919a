import { CircleCheck, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { IconButton } from '../ui/controls.js';
import { ProblemNote } from '../ui/states.js';
import { problemIn, type Problem } from './api.js';

const SHOWN_MS = 4000;

const useNotice = create<{ notice?: string | Problem }>(() => ({}));

/** Says that something is done. It goes away by itself. */
export function inform(notice: string): void {
  useNotice.setState({ notice });
  setTimeout(() => useNotice.setState((state) => (state.notice === notice ? { notice: undefined } : state)), SHOWN_MS);
}

/** Shows a failure until it is dismissed. */
export function report(error: unknown): undefined {
  useNotice.setState({ notice: problemIn(error) });
}

export function Notices(): ReactNode {
  const { notice } = useNotice();
  return (
    <div className="notices" role="status">
      {notice && (
        <div className="notice">
          {typeof notice === 'string' ? (
            <p className="note good">
              <CircleCheck />
              {notice}
            </p>
          ) : (
            <ProblemNote problem={notice} />
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => useNotice.setState({ notice: undefined })} />
        </div>
      )}
    </div>
  );
}
