import { CircleCheck, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { IconButton } from '../ui/controls.js';
import { Remedies, type Controls } from '../ui/Remedies.js';
import { ProblemNote } from '../ui/states.js';
import { problemIn, type Problem } from './api.js';

const SHOWN_MS = 4000;

const useNotice = create<{ notice?: string | Problem; controls?: Controls }>(() => ({}));

/** Says that something is done. It goes away by itself. */
export function inform(notice: string): void {
  useNotice.setState({ notice });
  setTimeout(() => useNotice.setState((state) => (state.notice === notice ? { notice: undefined } : state)), SHOWN_MS);
}

/** Shows a failure until it is dismissed. */
export function report(error: unknown, controls?: Controls): undefined {
  useNotice.setState({ notice: problemIn(error), controls });
}

export function Notices({ children }: { children?: ReactNode }): ReactNode {
  const { notice, controls = {} } = useNotice();
  return (
    <div className="notices" role="status">
      {children}
      {notice && (
        <div className="notice">
          {typeof notice === 'string' ? (
            <p className="note good">
              <CircleCheck />
              {notice}
            </p>
          ) : (
            <Remedies controls={controls}>
              <ProblemNote problem={notice} />
            </Remedies>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => useNotice.setState({ notice: undefined })} />
        </div>
      )}
    </div>
  );
}
