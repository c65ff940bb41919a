const NOT_ASCII = /[^\0-\x7f]/;
// A lone space is no match, so that plain words are not copied.
const ASCII_GAPS = /[^a-z\d]{2,}|[^a-z\d ]/g;
const GAPS = /[^\p{L}\p{N}\p{M}]{2,}|[^\p{L}\p{N}\p{M} ]/gu;
// Only the accents of alphabets: in Indic scripts and kana a mark changes the word.
const ACCENTS = /[\u0300-\u036f]/g;
const UNDECOMPOSED = /[ßæœøđðłıþς]/g;
const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  đ: 'd',
  ð: 'd',
  ł: 'l',
  ı: 'i',
  þ: 'th',
  ς: 'σ',
};

/** The words of a text without case, accents and punctuation, one space between them. */
export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase().replace(ASCII_GAPS, ' ').trim();
  return text
    .replace(/[™℠\u00ad]/g, '')
    .normalize('NFKD')
    .toLowerCase()
    .replace(ACCENTS, '')
    .replace(UNDECOMPOSED, (letter) => PLAIN_LETTERS[letter]!)
    .normalize('NFC')
    .replace(GAPS, ' ')
    .trim();
}

/** As `fold`, without the spaces, so that "Post code" is "postcode". */
export const squeezed = (text: string): string => fold(text).replaceAll(' ', '');
