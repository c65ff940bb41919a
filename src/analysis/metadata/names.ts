// The names in a byline, without the words, dates and job titles around them.
import { anyOf } from '../../values/characters.js';

/** Words that come before an author's name, wherever they stand in a line. */
const BY = anyOf(`by von par por door przez`);
/** Words that do so only at the start of a line. */
const OPENING_BY = anyOf(`di de av af od од от`);
const LABELS = anyOf(`
  authors? author\\(s\\) contributors? thread_starter writers? words text texte texto tekst story autor(?:in|en|a|es|e|zy)? auteure?s? redacción yazar
  författare forfatter kirjoittaja szerző автор(?:ы|ка)? συντάκτης tác_giả penulis oleh about_the_authors? meet_the_authors?`);
const LEAD = new RegExp(
  `^(?:(?:${LABELS})(?:\\s*[:：/]\\s*|\\s*$)|(?:${OPENING_BY})(?:\\s+|$)|(?:作者|著者|记者|記者|撰文|文|글)\\s*[:：/／|]\\s*)|(?:^|[\\s,|·•(])(?:${BY})(?:\\s*:\\s*|\\s+|$)`,
  'iu',
);
/** Work on a page other than writing it. */
const OTHER_WORK =
  /review|edit(?:ed|ing)|check|verif|approv|photo|foto|image|bild|illustrat|picture|video|power|design|develop|host|translat|sponsor|present|sort|filter|shop|browse|search|trust|inspir|protect|sold|built|made|theme|site|support|last|repl/i;
const WRITING =
  /^$|writ|post|publi|word|story|author|start|ask|submit|report|creat|escri|écri|geschr|verfasst|text|art[ií]|\d/i;
/** In a sentence, "by the quay" names a place and no writer. */
const A_THING = /^(?:the|an?|its|his|her|their) \p{Ll}/u;

const CUT =
  /\s*(?:[|·•／]|\s[-–—/]\s|\s[(<[]|\s[-–—]$|(?<=\s\S+)\s(?:[Ff]or|from)\s|\s(?:on|in|at|am|le|el|updated|published|posted|last updated)(?:[\s:]|$)|,?\s(?:(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? )?\d)/u;
const JOINER = /\s*[,;、，]\s*(?:(?:and|&)\s+)?|\s+(?:and|AND|And|&|und|et|y|e|en|og|och|i|и|ve|with)\s+/u;
const PARTICLE = anyOf(`van von de del della der den di da do dos das du la le el al bin ibn ter ten zu af y`);
const CAPITALISED = String.raw`(?:(?:d'|d’|al-|el-)?\p{Lu}[\p{L}\p{M}'’.-]*|["“]\p{L}+["”])`;
const PERSON = new RegExp(`^${CAPITALISED}(?: (?:(?:${PARTICLE}) )*${CAPITALISED}){1,4}$`, 'u');
const CASELESS = /^[\p{Lo}\p{M}・ ]{2,30}$/u;
const DEGREE =
  /^(?:\p{Lu}[\p{Lu}.®™/-]{1,7}|Ph\.? ?D\.?|[MB]\.?Sc\.?|Psy\.?D\.?|Pharm\.?D\.?|Ed\.?D\.?|Esq\.?|Jr\.?|Sr\.?)(?: \p{Lu}{2,6})*$/u;
const JOB = new RegExp(
  `(?:^|[ -])(?:${anyOf(`
    editors? attorney writers? reporters? correspondents? journalist contributor columnist director manager founder ceo cto cmo
    president officer specialist analyst engineer expert consultant professor head lead senior chief strategist
    marketer coach advocate producer intern moderator dietitian redakteur(?:in)? korrespondent(?:in)? journaliste`)})(?:$| )`,
  'i',
);
const GROUP = /\b(?:team|staff|desk|editorial|editors|redaktion|rédaction|redacción|redazione|press|news|admin)/i;
/** Words of the page's controls and labels, which are no part of a name. */
const NO_NAME = new RegExp(
  `(?:^|\\s)(?:${anyOf(`
    share follow subscribe comments? repl(?:y|ies) read min minutes? views? posts? posted published updated written
    authors? by about contact e-?mail print login log sign more all home ago twitter facebook linkedin instagram
    categor(?:y|ies) tags? articles? profile bio joined members? table contents? how what why your you our this is are
    reviewed save copy link menu search next previous back date time unknown null undefined`)})(?:$|[\\s:])|^https?:|^(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\\.?$|^(?:image|photo|foto)s?\\b|^[^\\p{L}]*$|[?!]$|:`,
  'iu',
);
const HONORIFIC = /^(?:dr|prof|mr|mrs|ms)\.? /i;
const REPORTER_SUFFIX = /\s*(?:기자|특파원|記者)(?:\s.*)?$/u;
const LONGEST_NAME = 60;
const LONGEST_LIST = 2000;
const MOST_WORDS = 7;

export interface Lead {
  /** The text after the words that announce a name. It is empty where the name follows in another element. */
  readonly rest: string;
  /** Whether the words credit the writing, other work such as a review or a photo, or do not say. */
  readonly credits: 'writing' | 'other' | 'unclear';
}

/** Finds words such as "By" or "Author:" in a text. */
export function leadIn(text: string): Lead | undefined {
  const lead = LEAD.exec(text);
  if (!lead) return undefined;
  const before = text
    .slice(0, lead.index)
    .replace(/^.*[|·•]\s*/, '')
    .trim();
  const rest = text.slice(lead.index + lead[0].length);
  if (before && A_THING.test(rest)) return undefined;
  const credits =
    OTHER_WORK.test(before.slice(-20)) && !/writ/i.test(before)
      ? 'other'
      : WRITING.test(before)
        ? 'writing'
        : 'unclear';
  return { rest, credits };
}

export const isPersonName = (text: string): boolean => (PERSON.test(text) || CASELESS.test(text)) && !JOB.test(text);
export const isJobTitle = (text: string): boolean => JOB.test(text);
export const isGroupName = (text: string): boolean => GROUP.test(text);
export const withoutHonorific = (name: string): string => name.replace(HONORIFIC, '');

const canBeName = (text: string): boolean =>
  text.length > 1 && text.length <= LONGEST_NAME && text.split(' ').length <= MOST_WORDS && !NO_NAME.test(text);

/** The names at the start of a text. A name of a body, such as "Food and Drug Office", stays whole. */
export function namesIn(text: string): string[] {
  const start = text.replace(/^(?:[\s,;:|·•–—@&/-]|and\s|und\s|u\/)+/u, '');
  const list = start
    .split(CUT, 1)[0]!
    .replace(REPORTER_SUFFIX, '')
    .replace(/(?:[\s,;:|&]|\sand|(?<=\p{Ll}{4})\.)+$/u, '');
  const [first = '', ...others] = list
    .split(JOINER)
    .filter((part, place) => part && (place === 0 || !DEGREE.test(part)));
  if (others.length === 0 || !isPersonName(first)) {
    const beforeComma = list.split(/[,;]/, 1)[0]!.trim();
    return canBeName(beforeComma) ? [beforeComma] : [];
  }
  // What follows a job title is the employer.
  const job = others.findIndex(isJobTitle);
  return [first, ...others.slice(0, job < 0 ? undefined : job).filter(isPersonName)].filter(canBeName);
}

/** The names in a value that is declared to be an author. Catalogues write "Tarrant, Imke". */
export function declaredNames(text: string): string[] {
  if (text.length > LONGEST_LIST) return [];
  const lead = leadIn(text);
  const [, family, given] =
    /^([\p{L}'’-]+), (\p{Lu}[\p{Ll}-]+(?: \p{Lu}[\p{Ll}.]*)?|(?:\p{Lu}\. ?)+)$/u.exec(text) ?? [];
  return family ? [`${given} ${family}`] : namesIn(lead?.credits === 'writing' ? lead.rest : text);
}
