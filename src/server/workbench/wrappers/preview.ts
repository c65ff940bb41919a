// What a wrapper gives on the open pages, by the engine that runs it in earnest.
import { compileWrapper, languageOf, type WrapperSource } from '../../../extract/compile.js';
import { DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import type { WrapperExtractor } from '../../../extract/extractor.js';
import { W4fExtractor } from '../../../extract/hel/compile.js';
import { schemaOf } from '../../../commands/schema.js';
import { variablesOf } from '../../../fetch/secrets.js';
import { closedColumns } from '../../../formats/open-columns.js';
import { withTimeLimit } from '../../../page/limits.js';
import { collect, type DataRecord } from '../../../records/record.js';
import { remember } from '../../../values/lazy.js';
import { LIVE_SECONDS, type WorkbenchContext } from '../context.js';
import { markOf, nodeAt } from '../pages/places.js';
import type { Mark, Preview, Problem } from '../protocol.js';
import type { Reading } from '../requests.js';
import { Draft, type DraftPage } from './draft.js';
import { outlineOf } from './outline.js';
import { openTrial, recordsOfUnreached } from './trial.js';

export const OUTPUT_VIEWS = ['xml', 'dtd', 'lists'] as const;

const MOST_ROWS_SENT = 1000;

function marksOf(draft: Draft): Preview['marks'] {
  const onPage = (open: DraftPage): Record<string, Mark[]> => {
    const names = draft.patterns.all.map(({ name }) => name).filter((name) => name !== DOCUMENT);
    return Object.fromEntries(
      names.map((name) => [name, draft.instancesOf(name, open).map(({ region }) => markOf(region))]),
    );
  };
  return Object.fromEntries(draft.pages.map((open) => [open.id, onPage(open)]));
}

export function markedBy(draft: Draft): Pick<Preview, 'outline' | 'marks'> {
  return { outline: outlineOf(draft), marks: draft.live(() => marksOf(draft)) };
}

/** The other languages have no patterns, so their fields are marked where their values came from. */
function marksOfValues(pages: readonly DraftPage[], records: readonly DataRecord[]): Preview['marks'] {
  const onPage = ({ page }: DraftPage): Record<string, Mark[]> => {
    const marks = new Map<string, Mark[]>();
    for (const [path, origin] of records.flatMap(({ _provenance = {} }) => Object.entries(_provenance))) {
      const node = origin.page === page.source ? nodeAt(page.tree, origin) : undefined;
      if (node !== undefined) remember(marks, path.split('.')[0]!, () => []).push([node, node]);
    }
    return Object.fromEntries(marks);
  };
  return Object.fromEntries(pages.map((open) => [open.id, onPage(open)]));
}

/** A wrapper in any language, as the front end has sent it. */
export interface Sent {
  readonly source: WrapperSource;
  readonly pages: readonly DraftPage[];
  readonly reading?: Reading;
}

export function elogDraftOf({ source, pages, reading }: Sent): Draft | undefined {
  return languageOf(source.file) === 'elog' ? new Draft(source, pages, reading) : undefined;
}

function unsetVariablesOf({ folder }: WorkbenchContext, { text }: WrapperSource): string[] {
  const names = variablesOf(text.replace(/^(?:%|@fingerprint|@meta).*/gm, ''));
  return names.filter((name) => folder.fetching.access?.environment?.(name) === undefined);
}

export async function previewOf(context: WorkbenchContext, sent: Sent, fetches: boolean): Promise<Preview> {
  const { source, pages, reading } = sent;
  const draft = elogDraftOf(sent);
  const { outline, marks } = draft ? markedBy(draft) : {};
  const extractor = draft ? draft.extractor : compileWrapper(source).extractor;
  if (!extractor) return { outline, marks: {} };
  const loading = draft?.loading ?? { reading };
  const trial = await openTrial({ source, extractor }, pages, context.pages, { loading, fetches });
  const reached = await collect(trial.run.records());
  const warn = (problem: Problem): void => void trial.problems.push(problem);
  const records = reached.length > 0 ? reached : await recordsOfUnreached(extractor, draft?.pages ?? [], warn);
  const { key, follows } = extractor;
  const columns = closedColumns(extractor.columns, records);
  return {
    outline,
    marks: marks ?? marksOfValues(pages, records),
    table: context.datasets.addPassing({ columns, key, records }, trial.problems, MOST_ROWS_SENT),
    leadsFurther: follows.roots || follows.nested,
    canFetch: trial.canFetch,
    unset: unsetVariablesOf(context, source),
  };
}

function nestedListsOf(extractor: WrapperExtractor, pages: readonly DraftPage[]): string {
  if (!(extractor instanceof W4fExtractor)) return '';
  const lists = pages.map(({ page }) => withTimeLimit(LIVE_SECONDS, page.source, () => extractor.nsl(page)));
  return lists.map((list) => JSON.stringify(list, null, 2)).join('\n');
}

export async function outputOf(
  context: WorkbenchContext,
  sent: Sent,
  view: (typeof OUTPUT_VIEWS)[number],
): Promise<string> {
  const { source, pages, reading } = sent;
  const extractor = compileWrapper(source).extractor;
  if (view === 'dtd') return schemaOf({ source, extractor }, 'dtd');
  if (view === 'lists') return nestedListsOf(extractor, pages);
  const loading = elogDraftOf(sent)?.loading ?? { reading };
  const { run } = await openTrial({ source, extractor }, pages, context.pages, { loading, xml: true });
  return (await collect(run.elements())).join('\n');
}
