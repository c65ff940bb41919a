import type { Raw, Traced, Wrapper } from '../core/wrapper.js';
import { readWrapper, type WrapperInput } from '../engine/load.js';
import type { RunOptions } from '../engine/options.js';
import { Run, type RunStream } from '../engine/run.js';
import type { Pages } from '../fetch/held.js';
import type { RecordOfFile } from './types.js';

type RecordOf<Given> = Given extends Wrapper<infer Shape> ? Shape : RecordOfFile<Given>;

export function run(wrapper: WrapperInput, pages: Pages | undefined, options: RunOptions & Raw): Promise<RunStream>;
/** Runs a wrapper over pages and their links. With no pages, it starts at the wrapper's own address. */
export function run<Given extends WrapperInput>(
  wrapper: Given,
  pages?: Pages,
  options?: RunOptions,
): Promise<RunStream<Traced<RecordOf<Given>>>>;
export async function run(
  wrapper: WrapperInput,
  pages: Pages = [],
  options: RunOptions = {},
): Promise<RunStream<unknown>> {
  return (await Run.open(await readWrapper(wrapper, options), pages, options)).stream();
}
