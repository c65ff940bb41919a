import type { ReactNode } from 'react';
import type { Edit, Effect, Problem } from '../../shell/api.js';
import { sentenceOf } from '../../ui/messages.js';
import { useAnswer } from '../../ui/useAnswer.js';
import { counted } from '../../ui/wording.js';
import { draftOf } from '../store.js';

const TYPING_PAUSE_MS = 200;

function Matches({ before, after, samples, isSame }: Effect): ReactNode {
  return (
    <>
      <p className="row">
        <span className={`badge ${after === 0 ? 'warning' : 'good'}`}>{counted(after, 'match', 'matches')}</span>
        {before > 0 && (
          <span className="muted">
            {isSame
              ? 'so nothing changes on the open pages'
              : before === after
                ? 'as many as before'
                : `in place of ${before}`}
          </span>
        )}
      </p>
      {samples.map((sample, index) => (
        <p key={index} className="clipped">
          {sample}
        </p>
      ))}
    </>
  );
}

/** What the pattern would match after the edit of a form. With no edit, the form is not filled in yet. */
export function EffectNote({ edit }: { edit?: Edit }): ReactNode {
  const { answer } = useAnswer<Effect | { error: Problem }>(edit && 'workbench/effect', {
    body: { ...draftOf(), edit },
    delay: TYPING_PAUSE_MS,
  });
  const content = (): ReactNode => {
    if (!answer) return <p className="muted">The matches show here as you fill in the form.</p>;
    return 'error' in answer ? <p className="muted">{sentenceOf(answer.error)}</p> : <Matches {...answer} />;
  };
  return (
    <div className="effect" role="status">
      {content()}
    </div>
  );
}
