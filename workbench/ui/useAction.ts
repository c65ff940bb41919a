import { useState } from 'react';
import { problemIn, type Problem } from '../shell/api.js';

export interface Action {
  readonly isBusy: boolean;
  readonly problem?: Problem;
  run(work: () => Promise<unknown>): void;
}

/** Work that a control starts, with whether it is under way and why it last failed. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ isBusy: false });
  const run: Action['run'] = (work) => {
    setState({ isBusy: true });
    work().then(
      () => setState({ isBusy: false }),
      (error) => setState({ isBusy: false, problem: problemIn(error) }),
    );
  };
  return { ...state, run };
}
