import { createContext, Fragment, useContext, type ReactNode } from 'react';
import type { Problem } from '../shell/api.js';
import { remediesOf } from './messages.js';

/** By a problem's code, or by the flag or command that its remedy names: `no-table`, `--locale`, `repair`. */
export type Controls = Readonly<Record<string, ((problem: Problem) => ReactNode) | undefined>>;

const Offered = createContext<Controls>({});

/** Offers controls to every message inside it, besides those that are offered further out. */
export function Remedies({ controls, children }: { controls: Controls; children: ReactNode }): ReactNode {
  return <Offered value={{ ...useContext(Offered), ...controls }}>{children}</Offered>;
}

/** The flags and commands of a problem's remedy that have a control here. One for its code stands for none of them. */
export function useControlled(problem: Problem): string[] {
  const offered = useContext(Offered);
  return remediesOf(problem).filter((name) => offered[name]);
}

/** The controls that remedy a problem. */
export function RemedyControls({ problem }: { problem: Problem }): ReactNode {
  const offered = useContext(Offered);
  const controls = new Set([problem.code, ...remediesOf(problem)].map((name) => offered[name]));
  return (
    <span className="remedies">
      {[...controls].map((control, index) => (
        <Fragment key={index}>{control?.(problem)}</Fragment>
      ))}
    </span>
  );
}
