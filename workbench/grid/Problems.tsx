import type { ReactNode } from 'react';
import type { Problem } from '../shell/api.js';
import { ProblemNote } from '../ui/states.js';

export function Problems({ problems }: { problems: readonly Problem[] }): ReactNode {
  return (
    <div className="problems scroll padded stack" role="group" aria-label="Warnings" tabIndex={0}>
      {problems.map((problem, index) => (
        <ProblemNote key={index} problem={problem} isWarning />
      ))}
    </div>
  );
}
