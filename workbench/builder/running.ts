import { create } from 'zustand';
import { ask, Refusal, type Dataset, type Preview, type RunState } from '../shell/api.js';
import { finishPick } from './picking.js';
import { draftOf, useBuilder } from './store.js';

const POLL_MS = 150;

export const useRun = create<{ run?: RunState }>(() => ({}));

/** The records of all pages. A page from the user's own browser may not be had again, so its records are those shown. */
export async function runWrapper(): Promise<Dataset> {
  await finishPick();
  if (useBuilder.getState().pages.some(({ takenBy }) => takenBy === 'extension')) {
    const { table, error } = await ask<Preview>('POST', 'workbench/preview', { ...draftOf(), fetch: true });
    if (error) throw new Refusal(error);
    return ask('POST', `workbench/tables/${table!.id}/keep`);
  }
  try {
    let run = await ask<RunState>('POST', 'workbench/runs', draftOf());
    while (!run.dataset) {
      useRun.setState({ run });
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      run = await ask<RunState>('GET', `workbench/runs/${run.id}`);
    }
    return run.dataset;
  } finally {
    useRun.setState({ run: undefined });
  }
}

export const stopRun = (): Promise<void> => ask('DELETE', `workbench/runs/${useRun.getState().run?.id}`);
