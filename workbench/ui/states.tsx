// Empty, loading and failed: what a part of a screen shows in place of its content.
import { CircleAlert, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../shell/api.js';
import { sentenceOf } from './messages.js';
import { RemedyControls, useControlled } from './Remedies.js';

interface EmptyProps {
  readonly icon: LucideIcon;
  readonly title: string;
  readonly actions?: ReactNode;
  readonly children?: ReactNode;
}

export function Empty({ icon: Icon, title, actions, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Loading({ children = 'Loading' }: { children?: ReactNode }): ReactNode {
  return (
    <div className="empty" role="status">
      <span className="spinner" />
      <p>{children}…</p>
    </div>
  );
}

export function ProblemNote({ problem, isWarning }: { problem: Problem; isWarning?: boolean }): ReactNode {
  const { at } = problem;
  const sentence = sentenceOf(problem, useControlled(problem));
  return (
    <p className={`note ${isWarning ? 'warning' : 'bad'}`} role={isWarning ? undefined : 'alert'}>
      {isWarning ? <TriangleAlert /> : <CircleAlert />}
      <span>
        {sentence} {at && <code className="muted">{[at.file, at.line].filter(Boolean).join(':')}</code>}
        <RemedyControls problem={problem} />
      </span>
    </p>
  );
}

/** Stands in for an answer that has not come. */
export function Awaiting({ problem, children }: { problem?: Problem; children?: ReactNode }): ReactNode {
  if (!problem) return <Loading>{children}</Loading>;
  return (
    <div className="empty">
      <ProblemNote problem={problem} />
    </div>
  );
}
