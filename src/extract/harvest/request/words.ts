// The little grammar that reading a request and a sentence needs.
import { fold } from '../../../values/fold.js';

const FUNCTION_WORDS = new Set(
  `a about after all also an and any are around as at be been before being but by can currently did do does e each eg
  for from g had has have he her his how i if in into is it its just many may much must no not now of on one only or our
  per please s she should so some such than that the their there these they this those to up us was we were what when
  where whether which who whose will with would you your
  am bei das dem den der des die ein eine fur im ist mit sind und von wurde zum
  au dans de du en est et la le les par pour sont un une con del el es las los para por son una y`.split(/\s+/),
);
const ENDING = /(?<=.{3})(?:i?e[sd]|ing|(?<!s)s|[ey])$/;

/** Whether a folded word only holds a sentence together. */
export const isFunctionWord = (word: string): boolean => FUNCTION_WORDS.has(word);

/** A folded word without its ending, so that "closes", "closed" and "closing" are one. */
export const stemOf = (word: string): string => word.replace(ENDING, '').replace(/(?<=.{2}(\D))\1$/, '');

/** The folded words of a text that carry its meaning. */
export const contentWordsOf = (text: string): string[] =>
  fold(text)
    .split(' ')
    .filter((word) => /^\D{2}/.test(word) && !isFunctionWord(word));

export const singularOf = (words: string): string => words.replace(/ies$/, 'y').replace(/(?<=.{3})(?<!s)s$/, '');

const OTHERS =
  /^(?:related|similar|recently viewed|recommended(?: for you| products| items|$)|more (?:from|like)|ahnliche|zuletzt angesehen)\b|\b(?:(?:may|might) (?:also )?(?:like|be interested)|also (?:like|love|bought|viewed)|bought together|auch gefallen|kauften auch|aimerez aussi|similaires|relacionados|correlati)\b/;

/** Whether a folded heading announces other things than the page's own. */
export const announcesOthers = (words: string): boolean => OTHERS.test(words);
