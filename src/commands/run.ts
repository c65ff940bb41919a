import { readWrapper, type WrapperInput } from '../engine/load.js';
import type { RunOptions } from '../engine/options.js';
import { Run, type RunStream } from '../engine/run.js';
import type { Pages } from '../fetch/held.js';

/** Runs a wrapper over pages and their links. With no pages, it starts at the wrapper's own address. */
export async function run(wrapper: WrapperInput, pages: Pages = [], options: RunOptions = {}): Promise<RunStream> {
  return (await Run.open(await readWrapper(wrapper, options), pages, options)).stream();
}
