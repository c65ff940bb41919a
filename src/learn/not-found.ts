// The error for an example value that its page does not hold.
import { scriptsOf } from '../page/scripts.js';
import { quote, WrapsmithError } from '../syntax/problem.js';
import { dice } from '../values/similarity.js';
import { sum } from '../values/statistics.js';
import type { Wanted } from './fields/wanted.js';
import type { View } from './view.js';

/** A page with scripts and fewer letters than this is a shell that they fill. */
const LETTERS_OF_A_SHELL = 300;
const SCRIPT_TO_TEXT_RATIO = 20;
const LONGEST_COMPARED = 300;

/** The text on the page that is most like the value, if any is like it at all. */
function nearestText(view: View, wanted: Wanted): string | undefined {
  const { tree } = view;
  const sample = wanted.text.slice(0, LONGEST_COMPARED);
  const texts = new Set<string>();
  for (let node = 1; node < tree.size; node++) {
    const length = view.length(node);
    if (length > 0 && (tree.isText(node) || length <= 2 * wanted.letters.length)) texts.add(view.text(node));
  }
  let nearest: { text?: string; likeness: number } = { likeness: 0 };
  for (const text of texts) {
    const likeness = dice(text.slice(0, LONGEST_COMPARED), sample);
    if (likeness > nearest.likeness) nearest = { text, likeness };
  }
  return nearest.text;
}

export function isBuiltByScripts(view: View): boolean {
  const { tree } = view;
  const lengths = scriptsOf(tree).map((node) => (tree.end[node]! > node + 1 ? tree.data(node + 1).length : 0));
  const shown = view.length(0);
  return lengths.length > 0 && (shown < LETTERS_OF_A_SHELL || sum(lengths) > SCRIPT_TO_TEXT_RATIO * shown);
}

export const BROWSER_REMEDY = 'This page seems to be built by scripts, so try --browser';

export function notOnPage(view: View, field: string, wanted: Wanted): WrapsmithError {
  const nearest = nearestText(view, wanted);
  const hint = nearest === undefined ? '' : `; the nearest text is ${quote(nearest, 100)}`;
  // Outside single quotes, a shell reads the $4 of $49.90 as a variable.
  const isShellDamage = nearest?.replace(/\$\d/g, '') === wanted.text;
  const advice = isShellDamage
    ? 'In a shell, put single quotes around a value with $'
    : 'Copy the value as the page shows it';
  return new WrapsmithError({
    code: 'value-not-on-page',
    at: { file: view.page.source },
    cause: `the value ${quote(wanted.text, 100)} of ${quote(field)} is not on the page${hint}`,
    remedy: isBuiltByScripts(view) && !isShellDamage ? BROWSER_REMEDY : advice,
  });
}
