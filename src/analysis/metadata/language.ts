// A page's language: the one that it declares, unless its text is plainly in another.
import type { Page } from '../../page/page.js';
import type { Tree } from '../../page/tree.js';
import { lazy } from '../../values/lazy.js';
import { perPage } from '../choice.js';
import { readableTextOf } from '../deferred.js';
import { propertyTexts } from '../embedded-data.js';
import { declaredOf } from './declared.js';

const COMMON_WORDS: Readonly<Record<string, string>> = {
  en: 'the and of to is that with for you are this was have from it be in a',
  de: 'der die und das ist nicht mit den von zu ein eine auf für sich auch dem in des',
  fr: 'le la les des et est une que pour dans qui pas sur du au de en à un',
  es: 'el la los las que de y en una por con para del es se su más al un lo',
  pt: 'o os as que de e em uma não com para do da é se no na um mais dos a',
  it: 'il di che e la per un una non del della con sono è gli le nel in a si',
  ca: 'el la els les que de i amb per una del és més als dels un a en',
  ro: 'și de în la cu este pentru care din pe nu să un că mai a o',
  nl: 'de het een en van is dat niet op voor met zijn ook te aan in die',
  af: 'die en van is nie het wat vir met om te op sy ook in',
  sv: 'och att det är som en på för med inte av till har den i ett om',
  da: 'og at det er som en på for med ikke af til har den i et blev efter',
  no: 'og at det er som en på for med ikke av til har den i et å ble etter',
  is: 'og að er í á sem um við ekki til með fyrir það var hann',
  fi: 'ja on ei että se oli ovat myös mutta kun tai hän sen mukaan',
  et: 'ja on ei et see oli ka kui mis või aga oma ning',
  pl: 'i w na z się nie do jest że to o jak dla od przez oraz',
  cs: 'a v se na je že to s z do pro jako ale jsou který ve také',
  sk: 'a v sa na je že to s z do pre ako ale sú ktorý vo aj',
  sl: 'in je v na se da za so ki pa tudi z s bo ni',
  hr: 'i je u na se da za su od koji što ali kao s će',
  hu: 'a az és hogy nem is egy van meg de csak már volt',
  lt: 'ir kad yra su į iš bet tai kaip buvo apie ar savo',
  lv: 'un ir ka ar par no uz kas bet arī lai vai',
  tr: 've bir bu için ile da de olarak çok daha en gibi olan',
  id: 'yang dan di untuk dengan ini dari tidak itu pada dalam akan',
  sw: 'na ya wa kwa katika ni za la kuwa hiyo cha kama',
  vi: 'và của là có các không được trong cho với những một người',
  ru: 'и в не на что с по это как для из он был от к также',
  uk: 'і в не на що з у це як для та до від був також',
  bg: 'и в не на че с за се от да е са това като ще',
  ar: 'في من على إلى أن عن مع التي هذا الذي',
  fa: 'و در به از که این را با است برای',
  hi: 'के है में की और से को का पर हैं',
};
/** Scripts that tell a language by themselves. Japanese comes before Chinese, whose characters it uses too. */
const SCRIPTS: readonly (readonly [language: string, letters: RegExp, leastShare: number])[] = [
  ['ja', /[\u3040-\u30ff]/g, 0.1],
  ['ko', /[\uac00-\ud7af]/g, 0.3],
  ['zh', /[\u4e00-\u9fff]/g, 0.4],
  ['th', /[\u0e00-\u0e7f]/g, 0.4],
  ['el', /[\u0370-\u03ff]/g, 0.4],
  ['he', /[\u05d0-\u05ea]/g, 0.4],
];
const SAMPLE_LENGTH = 800;
const SHORTEST_SENTENCE = 50;
/** A language is told by at least so many common words, which are at least this share of all words. */
const LEAST = { words: 4, share: 0.12 };
/** The text overrules the declared language with so many times as many common words. */
const OVERRULING_RATIO = 3;

const languagesOfWord = lazy(() => {
  const table = new Map<string, string[]>();
  for (const [language, words] of Object.entries(COMMON_WORDS))
    for (const word of words.split(' ')) table.set(word, [...(table.get(word) ?? []), language]);
  return table;
});

/** Sentences from all over the page, so that a notice or a quotation in another language does not decide. */
function sampleOf(tree: Tree): string {
  const { runs } = readableTextOf(tree).index;
  const sentences = runs.filter(({ text }) => text.length >= SHORTEST_SENTENCE);
  const source = sentences.length > 0 ? sentences : runs;
  const count = Math.min(source.length, sentences.length > 0 ? 8 : 80);
  const picked = Array.from({ length: count }, (_, place) => source[Math.floor((place * source.length) / count)]!);
  return picked.map(({ text }) => text.slice(0, Math.max(SHORTEST_SENTENCE, SAMPLE_LENGTH / count))).join(' ');
}

function declaredLanguage(page: Page): string | undefined {
  const declared = declaredOf(page.tree);
  const [work] = declared.works;
  const tags = [
    page.language,
    declared.meta('og:locale'),
    work && propertyTexts(work, 'inlanguage')[0],
    declared.meta('dc.language'),
  ];
  const tag = tags.find((each) => each && /^(?!und|zxx)[a-z]{2,3}(?:[-_][a-z\d]{2,8})*$/i.test(each));
  return tag
    ?.replaceAll('_', '-')
    .replace(/^[a-z]+/i, (code) => code.toLowerCase())
    .replace(/-[a-z]{2}$/, (region) => region.toUpperCase());
}

/** A BCP 47 tag such as `de` or `pt-BR`, or nothing if the page neither declares one nor has enough text to tell. */
export const languageOfPage = perPage((page): string | undefined => {
  const declared = declaredLanguage(page);
  const code = declared?.split('-')[0]!.replace(/^n[bn]$/, 'no');
  // Templates leave a well-known language in place. One that is not known here was chosen by someone.
  if (code && !Object.hasOwn(COMMON_WORDS, code)) return declared;
  const sample = sampleOf(page.tree);
  const script = SCRIPTS.find(([, letters, share]) => (sample.match(letters)?.length ?? 0) > share * sample.length);
  if (script) return script[0];
  const words = sample.toLowerCase().split(/[\s,.]+/);
  const counts = new Map<string, number>();
  for (const word of words)
    for (const language of languagesOfWord().get(word) ?? []) counts.set(language, (counts.get(language) ?? 0) + 1);
  const [best, most = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  const isTold =
    most >= Math.max(LEAST.words, LEAST.share * words.length, OVERRULING_RATIO * (counts.get(code ?? '') ?? 0));
  return isTold ? best : declared;
});
