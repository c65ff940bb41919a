// Texts as the matcher reads them: words in one spelling, each of a kind.
import { decodeHTMLStrict } from 'entities/decode';
import { fold } from '../../../values/fold.js';
import { readMeasure, type Measure } from '../measures.js';
import { abbreviated, visible } from '../spelling.js';

/** A longer text says nothing more about what it describes. */
const MOST_CHARACTERS = 400;

/** Each line holds the spellings of one word, the usual one first. */
const usualSpellings = (...lines: string[]): Map<string, string> =>
  new Map(lines.flatMap((line) => line.split(' ').map((word, _, [usual]) => [word, usual!] as const)));

const UNITS = usualSpellings(
  `in inch inches zoll " '' ' ” ″`,
  'ft foot feet',
  'm meter meters metre metres',
  'g gr gram grams',
  'oz ounce ounces floz',
  'lb lbs pound pounds',
  'l ltr liter liters litre litres',
  'w watt watts',
  'v volt volts',
  'mp megapixel megapixels',
  'pk pack packs ct count pc pcs piece pieces x',
  'user users u seat seats client clients',
  'year years yr',
  'port ports',
  ...'mm cm mg kg ml cl qt gal kw mb gb tb hz mhz ghz ah mah'.split(' '),
);
/** As `fold` spells them. */
const SYNONYMS = usualSpellings(
  ...'2 ii,3 iii,4 iv,6 vi,7 vii,8 viii,9 ix'.split(','),
  'pro professional prof',
  'deluxe dlx',
  'standard std',
  'premium prem',
  'upgrade upg upgr upgrd',
  'academic acad edu education student',
  'refurbished refurb renewed',
  'win windows pc',
  'mac macintosh macos osx',
  'black blk schwarz noir noire negro negra nero zwart preto черныи ブラック 黑色',
  'white wht weiss blanc blanche blanco blanca bianco branco белыи ホワイト 白色',
  'blue blau bleu bleue azul blauw синии ブルー 蓝色',
  'red rot rouge rojo roja rosso rood vermelho красныи レッド 红色',
  'gray grey grau gris grigio grijs серыи グレー 灰色',
  'green grun gruen vert verte verde groen зеленыи グリーン 绿色',
  'silver silber argent plata argento zilver серебристыи シルバー 银色',
  'men mens man herren homme hombre uomo',
  'women womens woman ladies damen femme mujer',
  'kids kid children childrens',
  'jr junior',
  'sr senior',
  'for fits compatible fur fuer pour para',
);

/** Words that tell a thing from its variants and accessories, by what they vary. */
const TRAITS = {
  colour: `black white gray silver red blue green yellow orange pink purple violet brown beige navy cyan magenta teal
    ivory graphite titanium`,
  size: 'xxs xs small medium large xl xxl xxxl twin queen king',
  tier: 'pro plus max ultra mini lite air slim super se fe ti xt zero diet sharp jr sr',
  edition: 'standard deluxe premium premier platinum gold basic enterprise ultimate advanced express',
  condition: 'upgrade academic oem refurbished used renewal',
  platform: 'win mac linux xbox ps3 ps4 ps5 wii android ios',
  audience: 'men women kids boys girls',
  side: 'north south east west left right front rear upper lower',
  accessory: `case cover sleeve skin protector charger cable adapter battery mount stand holder strap bag dock filter
    pouch wallet pads toner refill replacement spare bundle`,
};
export type Trait = keyof typeof TRAITS;
const TRAIT_OF = new Map(
  Object.entries(TRAITS).flatMap(([trait, words]) => words.split(/\s+/).map((word) => [word, trait as Trait] as const)),
);

const ALONE = String.raw`(?<![\p{L}\d]|[\p{L}\d][-/.])`;
const DIGIT = /\d/;
const PLUS = /(?<=[\p{L}\d]\+?)\+(?![\p{L}\d])|(?<=\p{L}\+?)\+(?=\+?\d)/gu;
const SHARP = /(?<=\b\p{L})#/gu;
const APOSTROPHE = /(?<=\p{L})(?:['’](?=\p{L})| ['’](?=s\b))/gu;
const THOUSANDS = /(?<=\d),(?=\d{3}(?!\d))/g;
const VERSION = /\b(?:v|ver|version)\.? ?(?=\d\d?\b)/g;
const ORDINAL = /(?<=\b\d+)(?:st|nd|rd|th)\b/g;
const DECIMAL = new RegExp(String.raw`${ALONE}(\d+)[.,](\d\d?)(?![\d]|[-/.]\d)`, 'gu');
const PACK = /\b(?:(?:pack|set|box|case) of |(?<![\d] )x ?(?=\d\d?$))(\d+)\b/g;
const MULTIPACK = /\b(\d\d?) ?[x×] ?(?=[\d.,]{1,6} ?(?:[mc]?l|k?g|oz)\b)/g;
const QUANTITY = new RegExp(
  String.raw`${ALONE}(\d+(?:p\d+)?)[-/ ]?(?:fl\.? )?(${[...UNITS.keys()].sort((a, b) => b.length - a.length).join('|')})(?![\p{L}\d]|[-/]\d|(?<=x) \d)`,
  'gu',
);
const COMPOUND = /(?<![\p{L}\d])[\p{L}\d]+(?:[-/.][\p{L}\d]+)+/gu;
const WHOLE_WORD = /(?:^|[-/.])\p{L}{5,}(?:[-/.]|$)/u;

/** `2.50` becomes `2p5`, which stays one word, and `128 GB` and `Pack of 6` become `128gb` and `6pk`. */
function withPlainNumbers(text: string): string {
  return text
    .replace(THOUSANDS, '')
    .replace(MULTIPACK, '$1pk ')
    .replace(VERSION, '')
    .replace(ORDINAL, '')
    .replace(DECIMAL, (_, whole: string, part: string) => `${whole}p${part}`.replace(/p?0*$/, ''))
    .replace(QUANTITY, (_, number: string, unit: string) => ` ${number}${UNITS.get(unit)} `)
    .replace(PACK, ' $1pk ')
    .replace(COMPOUND, (code) => (DIGIT.test(code) && !WHOLE_WORD.test(code) ? code.replace(/[-/.]/g, '') : code));
}

/** The words of a text, one space apart. A code such as `DPF-V900` is one word, and `S24+` is `s24 plus`. */
export function wordsOf(text: string): string {
  const signed = visible(decodeHTMLStrict(text.slice(0, MOST_CHARACTERS)))
    .toLowerCase()
    .replace(PLUS, ' plus ')
    .replace(SHARP, ' sharp ')
    .replace(APOSTROPHE, '');
  const words = abbreviated(fold(DIGIT.test(signed) ? withPlainNumbers(signed) : signed)).split(' ');
  const telling = words.filter((word) => word !== 'and' && word !== 'the');
  return (telling.length > 0 ? telling : words).map((word) => SYNONYMS.get(word) ?? word).join(' ');
}

export interface Word {
  readonly text: string;
  readonly kind: 'plain' | 'letter' | 'number' | 'quantity' | 'code';
  readonly trait: Trait | undefined;
  readonly measure: Measure | undefined;
}

export function readWord(text: string): Word {
  const [, number, unit = ''] = /^(\d+(?:p\d+)?)([a-z]*)$/.exec(text) ?? [];
  const trait = TRAIT_OF.get(text);
  if (number && UNITS.get(unit) === unit) {
    const written = number.replace('p', '.');
    const measure = readMeasure(written + unit) ?? { dimension: unit, number: Number(written), unit: 1, precision: 1 };
    return { text, kind: 'quantity', trait, measure };
  }
  const isCode = DIGIT.test(text) && !trait;
  const kind = /^\d{1,4}(?:p\d+)?$/.test(text) ? 'number' : isCode ? 'code' : /^[a-z]$/.test(text) ? 'letter' : 'plain';
  return { text, kind, trait, measure: undefined };
}

const SHORTEST_MISTYPED = 5;
const SHORTEST_ABBREVIATION = 3;

/** How many characters two texts share at their start, and how many more at their end. */
export function commonEnds(one: string, other: string): [start: number, end: number] {
  const shorter = Math.min(one.length, other.length);
  let [start, end] = [0, 0];
  while (start < shorter && one[start] === other[start]) start++;
  while (start + end < shorter && one[one.length - 1 - end] === other[other.length - 1 - end]) end++;
  return [start, end];
}

/** Whether one word is the other mistyped, cut short, or with letters left out. */
export function areSpelledAlike(one: Word, other: Word): boolean {
  if (one.text.length > other.text.length) return areSpelledAlike(other, one);
  const [short, long] = [one.text, other.text];
  if (other.kind !== 'plain' || (one.trait && other.trait)) return false;
  if (one.kind !== 'plain') return one.kind === 'letter' && short === long[0] && !other.trait;
  if (long.length >= SHORTEST_MISTYPED && long.length - short.length <= 1) {
    const [start, end] = commonEnds(short, long);
    const differing = long.length - start - end;
    if (differing <= 1) return true;
    if (differing === 2 && short[start] === long[start + 1] && short[start + 1] === long[start]) return true;
  }
  if (short.length < SHORTEST_ABBREVIATION || short[0] !== long[0]) return false;
  if (long.startsWith(short)) return !one.trait || long.length === short.length + 1;
  let matched = 0;
  for (const letter of long) if (letter === short[matched]) matched++;
  return matched === short.length && !/.[aeio]./.test(short);
}
