// The main library's wrappers, which can also fetch.
import { sourceOfText, Wrapper as PageWrapper, type Raw, type Traced, type WrapperText } from '../core/wrapper.js';
import { readWrapper } from '../engine/load.js';
import type { RunOptions } from '../engine/options.js';
import { damageOn, foundNothing, whyBlank } from '../extract/checked.js';
import { compileWrapper, type CompiledWrapper } from '../extract/compile.js';
import type { Pages } from '../fetch/held.js';
import type { DataRecord } from '../records/record.js';
import type { DeclaredRecord, RecordOfFile } from './types.js';

export class Wrapper<Shape = DataRecord> extends PageWrapper<Shape> {
  /** @internal */
  constructor(compiled: CompiledWrapper) {
    super(compiled, (page, extraction, extractor, records) =>
      records.length > 0 && !foundNothing(extraction)
        ? undefined
        : (damageOn(page) ?? whyBlank(page, extraction, extractor)),
    );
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
