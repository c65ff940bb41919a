import { readWrapper, type WrapperInput } from '../engine/load.js';
import type { RunOptions } from '../engine/options.js';
import { Run, type RunStream } from '../engine/run.js';
import { WrapsmithError } from '../syntax/problem.js';

/** Runs a wrapper over pages and their links. With no pages, it starts at the wrapper's own address. */
export async function run(
  wrapper: WrapperInput,
  pages: string | readonly string[] = [],
  options: RunOptions = {},
): Promise<RunStream> {
  const opened = await Run.open(await readWrapper(wrapper, options), pages, options);
  return opened.stream(() => {
    const { pages, failures } = opened.stats;
    // A caller that does not listen for failures would take a site that is down for one with no records.
    if (failures[0] && pages === 0 && !options.reporter?.fail) throw new WrapsmithError(failures[0]);
  });
}
