import { Plus, Workflow } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Overview } from '../../src/pipes/service/overview.js';
import { goTo, hashOf } from '../shell/route.js';
import { Button, IconButton } from '../ui/controls.js';
import { Split } from '../ui/Split.js';
import { Awaiting, Empty } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';
import { NewPipe } from './NewPipe.js';
import { Pipe } from './Pipe.js';
import { LIVE, statusOf, TONES } from './wording.js';

/** The route is a pipe's name, or else an empty one and then a wrapper and a page to make a pipe of. */
export default function Pipes({ route: [name, wrapper, page] }: { route: readonly string[] }): ReactNode {
  const { answer: pipes, problem, refresh, replace } = useAnswer<Overview[]>('pipes', LIVE);
  const [isMaking, setMaking] = useState(Boolean(wrapper));
  if (!pipes) return <Awaiting problem={problem} />;
  const current = name || pipes[0]?.name;
  const show = (shown?: string): void => {
    refresh();
    goTo('pipes', ...(shown ? [shown] : []));
  };
  const leave = (renamed?: string): void => {
    const others = pipes.filter((pipe) => pipe.name !== current);
    replace(renamed ? pipes.map((pipe) => (pipe.name === current ? { ...pipe, name: renamed } : pipe)) : others);
    show(renamed ?? others[0]?.name);
  };
  const making = isMaking && (
    <NewPipe
      taken={pipes.map((pipe) => pipe.name)}
      wrapper={wrapper}
      page={page}
      onMade={show}
      onClose={() => setMaking(false)}
    />
  );
  const start = (
    <Button look="primary" icon={Plus} onClick={() => setMaking(true)}>
      New pipe
    </Button>
  );
  return (
    <>
      {current === undefined ? (
        <Empty icon={Workflow} title="No pipes yet" actions={start}>
          A pipe reads pages on a schedule, keeps their history, and tells you when the data really changes.
        </Empty>
      ) : (
        <Split label="Width of the list of pipes" share={17}>
          <aside className="pane sidebar" aria-label="Pipes">
            <div className="bar top">
              <h1 className="spacer">Pipes</h1>
              <IconButton icon={Plus} label="New pipe" onClick={() => setMaking(true)} />
            </div>
            <div className="list scroll pipe-list">
              {pipes.map((pipe) => (
                <a
                  key={pipe.name}
                  className="item"
                  href={hashOf('pipes', pipe.name)}
                  aria-current={pipe.name === current}
                >
                  <span className={`dot ${TONES[statusOf(pipe)] ?? ''}`} title={statusOf(pipe)} />
                  <span className="spacer clipped">{pipe.title}</span>
                  <small className="muted">{statusOf(pipe)}</small>
                </a>
              ))}
            </div>
          </aside>
          <Pipe key={current} name={current} onGone={leave} />
        </Split>
      )}
      {making}
    </>
  );
}
