import type { ReactNode } from 'react';
import type { PipeRun } from '../../src/pipes/state/history.js';
import type { Repair } from '../../src/pipes/state/repairs.js';
import { ask } from '../shell/api.js';
import { inform } from '../shell/Notices.js';
import { goTo } from '../shell/route.js';
import { Button } from '../ui/controls.js';
import { Remedies } from '../ui/Remedies.js';
import { ProblemNote } from '../ui/states.js';
import { useAction } from '../ui/useAction.js';
import { counted } from '../ui/wording.js';
import type { PipeDetails } from './model.js';
import { Proposal } from './Proposal.js';
import { Published } from './Published.js';
import { Badge, pathOf, problemOfDelivery, When } from './wording.js';

interface HealthProps {
  readonly pipe: PipeDetails;
  readonly repairs: readonly Repair[];
  onChanged(): void;
}

const ACCEPT = 'The last good records are kept. If the site is right, take this reading as the new baseline';

/** How each part fares, and the repairs that wait for a decision. */
export function Health({ onShowAlerts, ...props }: HealthProps & { onShowAlerts(): void }): ReactNode {
  const { pipe, repairs, onChanged } = props;
  const showAlerts = (): ReactNode => <Button onClick={onShowAlerts}>Show its alerts</Button>;
  return (
    <div className="scroll padded stack health" tabIndex={0} role="group" aria-label="Health">
      {repairs
        .filter(({ state }) => state === 'proposed')
        .map((repair) => (
          <Proposal key={repair.node} pipe={pipe} repair={repair} onChanged={onChanged} />
        ))}
      {pipe.nodes.map((node) => (
        <NodeHealth key={node.node} node={node} {...props} />
      ))}
      <Remedies controls={{ 'delivery-failed': showAlerts }}>
        {pipe.deliveries.map(({ name, kind, status, error }) => (
          <section key={name} className="card padded stack" aria-label={`Delivery ${name}`}>
            <h3 className="row">
              {name} <span className="muted">{kind}</span> <Badge>{status}</Badge>
            </h3>
            {error && <ProblemNote problem={problemOfDelivery(error)} />}
            <Published pipe={pipe} delivery={name} />
          </section>
        ))}
      </Remedies>
    </div>
  );
}

function NodeHealth({
  pipe,
  repairs,
  onChanged,
  node: health,
}: HealthProps & { node: PipeDetails['nodes'][number] }): ReactNode {
  const { node, kind, status, records, failures, problem, goodAt, ranAt, nextRunAt, canAccept } = health;
  const action = useAction();
  const post = (path: string, body?: object): void => action.run(() => ask('POST', path, body).then(onChanged));
  const own = repairs.filter((repair) => repair.node === node);
  const source = pipe.definition?.sources[node];
  // What a wrapper reads while its repair waits is no baseline, and taking it would discard the repair.
  const mayAccept = canAccept && !own.some(({ state }) => state === 'proposed');
  const wrapper = source && 'wrapper' in source && !problem?.at?.file.endsWith(pipe.file) && source.wrapper;
  const accept = async (): Promise<void> => {
    const { nodes } = await ask<PipeRun>('POST', pathOf(pipe.name, '/run'), { sources: [node], accept: true });
    const read = nodes.find((run) => run.node === node);
    if (read && !read.problem) inform(`Took ${counted(read.records, 'record')} of ${node} as the baseline`);
    onChanged();
  };
  const remedies = (): ReactNode => (
    <>
      {mayAccept && (
        <Button disabled={action.isBusy || pipe.paused} onClick={() => action.run(accept)}>
          Accept this reading
        </Button>
      )}
      {wrapper && <Button onClick={() => goTo('open', wrapper)}>Open the wrapper</Button>}
    </>
  );
  return (
    <section className="card padded stack" aria-label={node}>
      <h3 className="row">
        {node} <span className="muted">{kind}</span> <Badge>{status}</Badge>
      </h3>
      <dl className="figures">
        {Object.entries({
          Records: records?.toLocaleString('en') ?? '—',
          'Last run': <When time={ranAt} />,
          'Last good run': <When time={goodAt} />,
          'Next run': nextRunAt ? <When time={nextRunAt} /> : '—',
          'Failures in a row': failures ?? 0,
        }).map(([name, figure]) => (
          <div key={name}>
            <dt className="muted">{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      {problem && (
        <Remedies controls={{ [problem.code]: remedies }}>
          <ProblemNote problem={mayAccept ? { ...problem, remedy: ACCEPT } : problem} />
        </Remedies>
      )}
      {action.problem && <ProblemNote problem={action.problem} />}
      {own
        .filter(({ state }) => state !== 'proposed')
        .map(({ id, state, at, backup }) => (
          <p key={id} className="row">
            <span className="muted">
              A repair from <When time={at} /> was {state}. {backup && `The old wrapper is kept as ${backup}.`}
            </span>
            {state === 'rejected' && <Button onClick={() => post(`repairs/${id}/restore`)}>Undo</Button>}
          </p>
        ))}
    </section>
  );
}
