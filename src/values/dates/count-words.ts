// Lengths of time that are counted in words: `two hours`, `half an hour`, `2 and a half hours`.
import { anyOf } from '../characters.js';
import { mapMatch, matchAt, type Match } from '../match.js';

const ONES = `one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
/** An article counts only hours, since `a day` and `a second` seldom tell how long something takes. */
const COUNT_WORD = new RegExp(
  String.raw`(?<!hundred |hundred and |[\p{L}-])(?:(${TENS.join('|')})(?:[ -](${ONES.slice(0, 9).join('|')}))?|(${ONES.join('|')})|(?<![$€£][\d.,]{1,9} )an(?= hour))(?!\p{L})`,
  'giu',
);

const following = (words: string, fraction: string): RegExp =>
  new RegExp(` (?:${anyOf(words)})(?!\\p{L})| ?(?:${fraction})(?![\\d/]| ?\\p{L})`, 'iuy');

const HALF_AFTER = following(
  `and_a_half et_demie? y_medi[ao] e_mezz[ao] e_mei[ao] i_mitja și_jumătate i_pół a_půl с_половиной και_μισή buçuk
  setengah rưỡi ونصف וחצי`,
  '1/2|½',
);
/** The half of `1个半小时`, which stands between the count and its unit. */
const HALF_BETWEEN = /[个個]半/y;

/** The part of a unit that may follow it, as in `an hour and a half` and `1 h 1/2`. */
export const PARTS_AFTER: readonly [part: number, pattern: RegExp][] = [
  [0.25, following('and_a_quarter et_quart y_cuarto e_un_quarto', '1/4|¼')],
  [0.5, HALF_AFTER],
  [0.75, following('and_three_quarters trois_quarts', '3/4|¾')],
];

const phrases = (list: string): RegExp => new RegExp(`(?<!\\p{L})(?:${anyOf(list)})(?!\\p{L})`, 'giu');

/** Set phrases, by their minutes. */
export const WORDS_FOR_DURATIONS: readonly [minutes: number, pattern: RegExp][] = [
  [15, phrases("(?:a_)?quarter_(?:of_an_)?hour viertelstunde (?:un_)?quart_d'heure (?:un_)?cuarto_de_hora")],
  [
    30,
    phrases("half[_-](?:an_)?hour halbe_stunde demi-heure media_hora meia_hora mezz'?ora half_uur полчаса pół_godziny"),
  ],
  [45, phrases('three[_-]quarters_of_an_hour dreiviertelstunde')],
  [90, phrases('(?:anderthalb|eineinhalb)_stunden anderhalf_uur полтора_часа półtorej_godziny')],
];

function wordValue([, tens, unit, small]: RegExpExecArray): number {
  const indexIn = (words: string[], word = ''): number => words.indexOf(word.toLowerCase());
  if (tens) return 10 * (indexIn(TENS, tens) + 2) + indexIn(ONES, unit) + 1;
  return small ? indexIn(ONES, small) + 1 : 1;
}

/** The numbers of a text together with those that it spells in English, each with its "and a half". */
export function scanCountWords(text: string, numbers: readonly Match<number>[]): Match<number>[] {
  const words = Array.from(text.matchAll(COUNT_WORD), (found) => ({
    start: found.index,
    end: found.index + found[0].length,
    value: wordValue(found),
  }));
  return [...numbers, ...words]
    .sort((a, b) => a.start - b.start)
    .map((count) => {
      const half = matchAt(HALF_AFTER, text, count.end) ?? matchAt(HALF_BETWEEN, text, count.end);
      return half ? { ...mapMatch(count, (value) => value + 0.5), end: count.end + half[0].length } : count;
    });
}
