// Most of what a first click works out is about the page, and is remembered with it. So it is done while the user looks.
import { DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import { likelyLists } from '../../../learn/records/learn-list.js';
import { viewOf } from '../../../learn/view.js';
import { withTimeLimit } from '../../../page/limits.js';
import { LIVE_SECONDS } from '../context.js';
import type { OpenPage } from '../pages/open-page.js';
import { Draft } from '../wrappers/draft.js';
import { markedBy } from '../wrappers/preview.js';
import { addClick } from './trail.js';

/** On a smaller page, a click is quick anyway. */
const LEAST_NODES = 5000;

function clickInList(open: OpenPage): void {
  const view = viewOf(open.page);
  const [list] = likelyLists(view);
  if (!list) return;
  const draft = new Draft({ file: 'rehearsal.elog', text: '' }, [{ ...open, pattern: DOCUMENT }]);
  const pick = { page: open.id, node: view.textNodeAt(view.start(list.model.first)) };
  markedBy(draft.with(addClick(draft, { kind: 'add-field', pick }).text));
}

/** Makes a field of a value in the page's main list, and throws it away. */
export function rehearseClick(open: OpenPage): void {
  if (open.page.tree.size < LEAST_NODES) return;
  try {
    withTimeLimit(LIVE_SECONDS, open.page.source, () => clickInList(open));
  } catch {
    // Nobody waits for it. A real click that fails in the same way says why.
  }
}
