import { useCallback, useEffect, useState } from 'react';
import { ask, problemIn, type Problem } from '../shell/api.js';

interface Asking {
  /** With a body, the request is a POST. */
  readonly body?: object;
  /** Waits this many milliseconds for the user to stop typing. */
  readonly delay?: number;
  /** Asks again this many milliseconds after each answer. */
  readonly every?: number;
}

export interface Answered<Answer> {
  /** It stays while the same path is asked again. */
  readonly answer?: Answer;
  readonly problem?: Problem;
  refresh(): void;
  /** Shows an answer that is known from elsewhere, until the server gives the next. */
  replace(answer: Answer): void;
}

/** The server's answer, kept in step with the question. With no path, nothing is asked. */
export function useAnswer<Answer>(path: string | undefined, { body, delay = 0, every }: Asking = {}): Answered<Answer> {
  const [state, setState] = useState<{ path?: string; answer?: Answer; problem?: Problem }>({});
  const [round, setRound] = useState(0);
  const json = body && JSON.stringify(body);
  useEffect(() => {
    if (path === undefined) return undefined;
    let isCurrent = true;
    const load = async (): Promise<void> => {
      const outcome = await ask<Answer>(json ? 'POST' : 'GET', path, json && JSON.parse(json)).then(
        (answer) => ({ answer }),
        (error) => ({ problem: problemIn(error) }),
      );
      if (!isCurrent) return;
      setState({ path, ...outcome });
      if (every) timer = setTimeout(load, every);
    };
    let timer = setTimeout(load, delay);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [path, json, delay, every, round]);
  const refresh = useCallback(() => setRound((count) => count + 1), []);
  const replace = (answer: Answer): void => {
    setState({ path, answer });
    refresh();
  };
  return { ...(state.path === path && state), refresh, replace };
}
