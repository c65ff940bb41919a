const NOT_ASCII = /[^\0-\x7f]/;
/** The zeros of Arabic, Persian, Indic, Thai, Lao, Tibetan, Burmese and Khmer digits. */
const ZEROS = [
  0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xe50, 0xed0, 0xf20, 0x1040, 0x17e0,
];
const FULL_WIDTH_OFFSET = 0xfee0;
const VARIANTS =
  /[\p{Nd}\p{Zs}\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\u061c\uff01-\uff5e\u2010-\u2013’ʼ´٫٬٪॰￥￡￦]/gu;
const PLAIN_FORMS: Record<string, string> = {
  '\u2010': '-',
  '\u2011': '-',
  '\u2012': '-',
  '\u2013': '-',
  '’': "'",
  ʼ: "'",
  '´': "'",
  '٫': '.',
  '॰': '.',
  '٬': "'",
  '٪': '%',
  '￥': '¥',
  '￡': '£',
  '￦': '₩',
};

function plainForm(character: string): string {
  const code = character.charCodeAt(0);
  if (code < 0x80 || character.length > 1) return character;
  if (code >= 0xff01 && code <= 0xff5e) return String.fromCharCode(code - FULL_WIDTH_OFFSET);
  const zero = ZEROS.find((first) => code >= first && code <= first + 9);
  if (zero !== undefined) return String(code - zero);
  return PLAIN_FORMS[character] ?? (/\p{Nd}/u.test(character) ? character : ' ');
}

/** Spells digits, spaces, dashes and full-width forms in ASCII. The length stays, so offsets hold for both texts. */
export function plainCharacters(text: string): string {
  return NOT_ASCII.test(text) ? text.replace(VARIANTS, plainForm) : text;
}

/** A regex class: a letter of a script that puts spaces between its words. */
export const SPACED_LETTER = String.raw`[^\P{L}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]`;

/** A regex source for any of the words of a list, in which `_` is a space. */
export const anyOf = (words: string): string => words.trim().split(/\s+/).join('|').replaceAll('_', ' ');

/** Whether the character is a letter that has case, as those of Latin, Greek and Cyrillic words do. */
export function isCasedLetter(character: string | undefined): boolean {
  return character !== undefined && character.toLowerCase() !== character.toUpperCase();
}
