import { Check, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Repair } from '../../src/pipes/state/repairs.js';
import { ask } from '../shell/api.js';
import { inform } from '../shell/Notices.js';
import { Button } from '../ui/controls.js';
import { ProblemNote } from '../ui/states.js';
import { useAction } from '../ui/useAction.js';
import type { PipeDetails } from './model.js';
import { Badge, shown, When } from './wording.js';

interface HealthProps {
  readonly pipe: PipeDetails;
  readonly repairs: readonly Repair[];
  onSettled(): void;
}

/** How each source and stage fares, and the repairs that wait for a decision. */
export function Health({ pipe, repairs, onSettled }: HealthProps): ReactNode {
  return (
    <div className="scroll padded stack health" tabIndex={0} role="group" aria-label="Health">
      {repairs
        .filter(({ state }) => state === 'proposed')
        .map((repair) => (
          <Proposal key={repair.id} repair={repair} onSettled={onSettled} />
        ))}
      {pipe.nodes.map(({ node, kind, status, records, failures, problem, goodAt, ranAt, nextRunAt }) => (
        <section key={node} className="card padded stack" aria-label={node}>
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
          {problem && <ProblemNote problem={problem} />}
          {repairs
            .filter((repair) => repair.node === node && repair.state !== 'proposed')
            .map(({ id, state, at, backup }) => (
              <p key={id} className="muted">
                A repair from <When time={at} /> was {state}. {backup && `The old wrapper is kept as ${backup}.`}
              </p>
            ))}
        </section>
      ))}
    </div>
  );
}

/** A unified diff, without its file names and line numbers. */
function Diff({ text }: { text: string }): ReactNode {
  const lines = text.trimEnd().split('\n');
  return (
    <pre className="diff">
      {lines.slice(lines.findIndex((line) => line.startsWith('@@')) + 1).map((line, index) => {
        const Line = line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span';
        return <Line key={index}>{line.startsWith('@@') ? '…' : line}</Line>;
      })}
    </pre>
  );
}

function Proposal({ repair, onSettled }: { repair: Repair; onSettled(): void }): ReactNode {
  const { id, wrapper, diff, confidence, samples } = repair;
  const { isBusy, problem, run } = useAction();
  const settle = (how: 'accept' | 'reject'): void =>
    run(async () => {
      await ask('POST', `repairs/${id}/${how}`);
      inform(how === 'accept' ? `Repaired ${wrapper}` : 'Rejected the repair');
      onSettled();
    });
  const fields = Object.keys(samples[0] ?? {}).filter((field) => !field.startsWith('_'));
  return (
    <section className="card padded stack proposal" aria-label={`Repair of ${wrapper}`}>
      <div className="row">
        <Wrench />
        <h3>The site has changed, and {wrapper} can be repaired</h3>
        <span className="badge">{Math.round(confidence * 100)}% sure</span>
        <span className="spacer" />
        <Button disabled={isBusy} onClick={() => settle('reject')}>
          Reject
        </Button>
        <Button look="primary" icon={Check} isBusy={isBusy} disabled={isBusy} onClick={() => settle('accept')}>
          Accept
        </Button>
      </div>
      {problem && <ProblemNote problem={problem} />}
      <Diff text={diff} />
      <table className="log">
        <caption className="heading">What the repaired wrapper reads</caption>
        <thead>
          <tr>
            {fields.map((field) => (
              <th key={field}>{field}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {samples.map((record, row) => (
            <tr key={row}>
              {fields.map((field) => (
                <td key={field}>{shown(record[field])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
