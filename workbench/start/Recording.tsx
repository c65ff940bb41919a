// A recording in a browser's window, from its start until its wrapper opens in the builder.
import { useEffect, useState, type ReactNode } from 'react';
import { newFileFor, openWrapper } from '../builder/session.js';
import { ask, Refusal, type RecordingState } from '../shell/api.js';
import { report } from '../shell/Notices.js';
import { goTo } from '../shell/route.js';
import { Button, Field } from '../ui/controls.js';
import { useAnswer } from '../ui/useAnswer.js';

const PATH = 'workbench/recording';
const POLL_MS = 500;

export async function startRecording(address: string, cdp?: string): Promise<void> {
  await ask('POST', PATH, { address, cdp, file: await newFileFor(address) });
}

/** A recording that gave no wrapper is refused with its problem. */
async function takeResult({ result, problem }: RecordingState): Promise<void> {
  await ask('DELETE', PATH);
  if (!result) throw new Refusal(problem!);
  await openWrapper(result.file, result.pages);
  goTo('builder');
  if (problem) report(new Refusal(problem));
}

/** Shows the recording that is under way, if there is one. `onEnd` is given the work of taking its result. */
export function Recording({ onEnd }: { onEnd(work: () => Promise<void>): void }): ReactNode {
  const [isOver, setOver] = useState(false);
  const { answer } = useAnswer<RecordingState>(isOver ? undefined : PATH, { every: POLL_MS });
  useEffect(() => {
    if (!answer || answer.activity) return;
    setOver(true);
    if (answer.result ?? answer.problem) onEnd(() => takeResult(answer));
  }, [answer, onEnd]);
  if (!answer?.activity) return null;
  return (
    <div className="card padded row" role="status">
      <span className="spinner" />
      <span className="spacer">{answer.activity}</span>
      <Button onClick={() => ask('DELETE', PATH).catch(report)}>End it</Button>
    </div>
  );
}

/** The remedy on a machine with no screen. */
export function OtherBrowser({ onChosen }: { onChosen(cdp: string): void }): ReactNode {
  const [cdp, setCdp] = useState('http://localhost:9222');
  return (
    <>
      <Field label="Address of a browser that was started for remote debugging">
        <input value={cdp} onChange={({ target }) => setCdp(target.value)} />
      </Field>
      <Button onClick={() => onChosen(cdp)}>Record in that browser</Button>
    </>
  );
}
