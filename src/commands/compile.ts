// The main library's wrappers, which can also fetch.
import { obstacleOn } from '../analysis/obstacle.js';
import { sourceOfText, Wrapper as PageWrapper, type Raw, type Traced, type WrapperText } from '../core/wrapper.js';
import { readWrapper } from '../engine/load.js';
import type { RunOptions } from '../engine/options.js';
import { whyBlank } from '../extract/checked.js';
import { compileWrapper, type CompiledWrapper } from '../extract/compile.js';
import type { Pages } from '../fetch/held.js';
import type { DataRecord } from '../records/record.js';
import type { DeclaredRecord, RecordOfFile } from './types.js';

/** A page on which a rule finds more is taken for the right one, since looking for an obstacle adds a tenth to the time. */
const MOST_MATCHES_ON_AN_OBSTACLE = 10;

export class Wrapper<Shape = DataRecord> extends PageWrapper<Shape> {
  /** @internal */
  constructor(compiled: CompiledWrapper) {
    super(compiled, (page, extractor, extraction) => {
      if (extraction?.outcomes.some(({ matches }) => matches > MOST_MATCHES_ON_AN_OBSTACLE)) return undefined;
      return obstacleOn(page) ?? (extraction && whyBlank(page, extraction, extractor));
    });
  }

  run(pages: Pages | undefined, options: RunOptions & Raw): AsyncIterable<DataRecord>;
  /** Fetches pages and follows their links. With no pages, it starts at the wrapper's own address. */
  run(pages?: Pages, options?: RunOptions): AsyncIterable<Traced<Shape>>;
  async *run(pages?: Pages, options?: RunOptions): AsyncIterable<unknown> {
    const { run } = await import('./run.js');
    yield* (await run(this, pages, options)).records;
  }
}

/** Compiles a wrapper's text. `file` names it in messages, and its ending picks the language. */
export function compile<Shape = DataRecord>(
  text: WrapperText<Shape>,
  { file }: { file?: string } = {},
): Wrapper<Shape> {
  return new Wrapper(compileWrapper(sourceOfText(text, file)));
}

/** Its records have the type that `wrapsmith types` declared for a file of this name. */
export function loadWrapper<File extends string | URL>(file: File): Promise<Wrapper<RecordOfFile<File>>>;
/** For a path that the compiler cannot see. `Shape` is a generated type. */
export function loadWrapper<Shape extends DeclaredRecord>(file: string | URL): Promise<Wrapper<Shape>>;
export async function loadWrapper(file: string | URL): Promise<Wrapper<unknown>> {
  return new Wrapper(await readWrapper(file));
}
