import { useEffect, useId, useRef, type ReactNode } from 'react';
import { Button } from './controls.js';
import { ProblemNote } from './states.js';
import { useAction } from './useAction.js';

interface DialogProps {
  readonly title: string;
  /** The label of the button that does it. */
  readonly action: string;
  /** A second way to do it. */
  readonly other?: { readonly action: string; onSubmit(): Promise<unknown> };
  readonly children: ReactNode;
  /** If it fails, the dialog stays open and says why. */
  onSubmit(): Promise<unknown>;
  onClose(): void;
}

export function Dialog({ title, action, other, children, onSubmit, onClose }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const { isBusy, problem, run } = useAction();
  useEffect(() => dialog.current!.showModal(), []);
  const submit = (work: () => Promise<unknown>): void => run(() => work().then(() => dialog.current?.close()));
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          submit(onSubmit);
        }}
      >
        <h2 id={titleId}>{title}</h2>
        {children}
        {problem && <ProblemNote problem={{ ...problem, at: undefined }} />}
        <footer className="row">
          <Button onClick={() => dialog.current!.close()}>Cancel</Button>
          {other && <Button onClick={() => submit(other.onSubmit)}>{other.action}</Button>}
          <Button type="submit" look="primary" isBusy={isBusy}>
            {action}
          </Button>
        </footer>
      </form>
    </dialog>
  );
}
