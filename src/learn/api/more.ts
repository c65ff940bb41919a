// The browser steps that bring the rest of a list: a click on "load more", or else scrolling.
import { moreButtonOf } from '../../analysis/list-notes.js';
import type { Fields } from '../../records/record.js';
import { selectIn } from '../plan/apply.js';
import type { Plan } from '../plan/plan.js';
import { tagSelector } from '../selectors/marks.js';
import { costOfPath, pathsTo } from '../selectors/paths.js';
import { regionAt, type PageRegion } from '../view.js';

/** The selector of the records, if one selector finds them. */
export function rowSelectorOf({ records: [route, other] }: Plan): string | undefined {
  const [stage, next] = route?.stages ?? [];
  return !other && !next && stage?.kind === 'select' && !stage.css.startsWith('>') ? stage.css : undefined;
}

/** A step without its `times`. */
export function stepForMore(plan: Plan, records: readonly PageRegion[]): Fields {
  const { view, first } = records[0]!;
  const span = { from: first, to: view.tree.end[records.at(-1)!.last]! };
  const button = moreButtonOf(view.tree, span, true);
  if (button === undefined) return { scroll: rowSelectorOf(plan) ?? 'body', optional: true };
  const page = regionAt(view, 0);
  // A position would shift as the list grows.
  const selector = pathsTo(page, button, ['more', 'load', 'next'])
    .sort((a, b) => costOfPath(a) - costOfPath(b))
    .find(({ css }) => !/^>|:nth|:contains/.test(css) && selectIn(page, css).length === 1)?.css;
  const words = /[\p{L} ]*\p{L}/u.exec(view.text(button))?.[0].trim() ?? '';
  return { click: selector ?? `${tagSelector(view, button)}:has-text("${words}")` };
}
