// Which of several values in one text is meant. The others are asides: an old price, a scale, a note in brackets.
import { anyOf } from './characters.js';
import type { Match, ValueType } from './match.js';
import { areJoined } from './ranges.js';

const endingIn = (words: string, signs: string): RegExp =>
  new RegExp(`(?:(?<!\\p{L})(?:${anyOf(words)})|${signs})[.: ]*$`, 'iu');

const OTHER_PRICE = `
  was were before previously formerly instead_of reg rrp msrp srp list retail compare_at save saving savings discount
  (?:regular|list|retail|original|old|normal)_price(?:_was)? shipping delivery postage plus approx approximately
  statt vorher uvp sparen ersparnis zzgl versand au_lieu_de avant économisez antes ahorra pvp prima invece_di anziché
  adviesprijs było zamiast было вместо экономия`;

/** What marks the value after it as an aside. */
const BEFORE: Record<ValueType, RegExp> = {
  money: endingIn(OTHER_PRICE, '[+≈]'),
  number: endingIn(`${OTHER_PRICE} out_of of von sur de su van av af z из`, '[/±]'),
  date: endingIn(
    '(?:updated|modified|edited|revised|aktualisiert|mis_à_jour|actualizado)(?:_(?:on|am|le|el))?',
    '(?!)',
  ),
  duration: endingIn('including incl inkl davon dont', '(?!)'),
};
const MEASURES = anyOf('k?g [cm]?l lit(?:er|re|ro) (?:fl_)?oz lb m[²2]? count unit unité piece stück stk serving');
/** What marks the price before it as an aside. */
const AFTER_PRICE = new RegExp(
  `^ ?(?:(?:/|per|pro|je) ?(?:\\d+ ?)?(?:${MEASURES})|${anyOf('shipping delivery postage off versand rabatt')})(?!\\p{L})`,
  'iu',
);
/** The same price by the month or the piece, as in `$1099 or $91.58/mo`. */
const RATE = { before: /^ *(?:or|oder|ou|o|\/) *$/i, after: /^ ?(?:\/|per |a )/i };
const LOOK_AROUND = 30;

/** The matches that are no asides, or all of them if each is one. */
export function withoutAsides(type: ValueType, matches: readonly Match[], text: string): readonly Match[] {
  if (matches.length < 2) return matches;
  const isNumeric = type === 'money' || type === 'number';
  let depth = 0;
  const main = matches.filter((match, index) => {
    const previous = matches[index - 1];
    const gap = text.slice(previous?.end ?? 0, match.start);
    for (const [bracket] of gap.matchAll(/[()[\]]/g)) depth = Math.max(0, depth + ('(['.includes(bracket) ? 1 : -1));
    // In `3/4/2024` nothing is a scale.
    if (gap === '/' && text[match.end] === '/') return true;
    if (depth > 0 || BEFORE[type].test(gap.slice(-LOOK_AROUND))) return false;
    const after = text.slice(match.end, match.end + LOOK_AROUND);
    if (isNumeric) return !AFTER_PRICE.test(after) && !(RATE.before.test(gap) && RATE.after.test(after));
    return !previous || !(match.start === previous.start || areJoined(text, previous, match));
  });
  return main.length > 0 ? main : matches;
}
