// Pages that a site shows in place of its content, with the status 200. A false alarm costs the user a good page, so
// no single word is enough: the page must have little else to say, or say it both in its headline and to its reader.
import { compileCss } from '../page/css.js';
import type { Page } from '../page/page.js';
import { Tag } from '../page/tags.js';
import { textOf } from '../page/text.js';
import { NONE, type NodeId, type Tree } from '../page/tree.js';
import { quote, type Problem } from '../syntax/problem.js';
import { isLoginAddress, isPasswordField, offersLogout } from './login-form.js';
import * as phrases from './obstacle-phrases.js';
import { openingOf, type Line, type Opening } from './opening.js';

/** The causes that a check of a wrapper gives. */
export type Obstacle = 'challenge' | 'login' | 'consent' | 'error';
type Finding = Obstacle | 'not-found';

/** `not-found` is also the code of a 404, so that both end a range of pages. */
const PROBLEMS: Readonly<Record<Finding, readonly [code: string, name: string, remedy: string]>> = {
  challenge: ['bot-check', 'a bot check', 'Slow down with --rate, try --browser, or ask the site for access'],
  login: ['login-needed', 'a login form', 'Log in with wrapsmith login URL, and add --session session.json'],
  consent: [
    'consent-needed',
    'a request for consent',
    'Accept it once with wrapsmith login URL, and add --session session.json',
  ],
  'not-found': ['not-found', 'a "not found" message', 'Check the address'],
  error: ['error-page', 'an error message', 'Check the address, or try again later'],
};

/** The more a page does to give itself away, the longer it may be: with a sentence, with a headline, and with both. */
const BARE = 400;
const UNEXPLAINED = 600;
const SHORT = 1000;
const LONGEST_CONSENT = 5000;
const SHELL_NODES = 200;
const LONGEST_HEADLINE = 90;
/** A page with more links of its own may be a list. */
const FEW_LINKS = 8;
/** How many lines after a headline may explain it. */
const EXPLAINING_LINES = 3;

const TITLE_SEPARATOR = / [-–—|·•»/]+ |\s*[|｜]\s*|:+ /;
const PRICE = /\p{Sc} ?\d|\d ?(?:\p{Sc}|(?:eur|usd|gbp|chf|kr|zł|kč|руб)(?!\p{L}))|\d[.,]\d\d(?![\d.,])/u;
const ALL_PHRASES = [phrases.CHALLENGE, phrases.LOGIN, phrases.CONSENT, phrases.NOT_FOUND, phrases.ERROR];
const findChallenges = compileCss(phrases.CHALLENGE_ELEMENTS);
const findCaptchas = compileCss(phrases.CAPTCHA_ELEMENTS);

/**
 * Why this page is not the content that was asked for, if it is not. A login form that was asked for by its own address
 * is no obstacle. One at any other address is, so do not ask of a page whose form a wrapper goes on to submit.
 */
export function obstacleOn(page: Page): Problem | undefined {
  const finding = findingOn(page);
  return finding && obstacleProblem(finding, page.source);
}

export function obstacleKindOn(page: Page): Obstacle | undefined {
  const finding = findingOn(page);
  return finding === 'not-found' ? 'error' : finding;
}

export function obstacleProblem(obstacle: Finding, file: string): Problem {
  const [code, name, remedy] = PROBLEMS[obstacle];
  return { code, at: { file }, cause: `the site shows ${name} in place of this page`, remedy };
}

/** Whether a page says that a search or a list has no results, or no more. */
export function saysNoResults({ tree }: Page): boolean {
  return phrases.NO_RESULTS.test(plain(textOf(tree, 0)));
}

/** What an answer in JSON gives as its error, as in `{"error": "rate limit exceeded"}`. */
export function errorAnswerOf({ tree, source }: Page): Problem | undefined {
  for (let node = 1; node < Math.min(tree.size, SHELL_NODES); node++) {
    const text =
      tree.isElement(node) && /^(?:errors?|error_?message|fault)$/i.test(tree.name(node)) ? textOf(tree, node) : '';
    if (!/^(?:|false|null|0|none)$/i.test(text))
      return { ...obstacleProblem('error', source), cause: `the site answers with the error ${quote(text)}` };
  }
  return undefined;
}

function findingOn({ tree, source }: Page): Finding | undefined {
  if (tree.kind !== 'html' && tree.kind !== 'text') return undefined;
  const notice = noticeOn(tree);
  if (!notice) return undefined;
  // A bot check often speaks of cookies and has an error's code, so it comes first.
  if (isChallenge(notice)) return 'challenge';
  if (isLogin(notice)) return isLoginAddress(source) ? undefined : 'login';
  if (isConsent(notice)) return 'consent';
  if (notice.lines.some(({ text }) => phrases.NO_RESULTS.test(text))) return undefined;
  if (says(notice, phrases.NOT_FOUND)) return 'not-found';
  if (says(notice, phrases.ERROR) || isOnlyHeadline(notice, phrases.ERROR)) return 'error';
  return isOnlyHeadline(notice, phrases.NOT_FOUND) ? 'not-found' : undefined;
}

/** The opening of a page that may be an obstacle, in lower case. */
interface Notice extends Opening {
  readonly tree: Tree;
  /** The title and its parts. */
  readonly titles: readonly string[];
  /** The lines that may say what the page is. */
  readonly headlines: readonly Line[];
}

const plain = (text: string): string => text.toLowerCase().replaceAll('’', "'");

function isHeadline(text: string, { headline, vagueHeadline }: phrases.Phrases): boolean {
  return text.length <= LONGEST_HEADLINE && (headline.test(text) || vagueHeadline.test(text));
}

/** Ordinary pages end here: they have no such headline, and soon prove to have more to say. */
function noticeOn(tree: Tree): Notice | undefined {
  const titleNode = tree.firstWithTag(Tag.Title);
  const title = titleNode === NONE ? '' : plain(textOf(tree, titleNode));
  const titles = title ? [...new Set([title, ...title.split(TITLE_SEPARATOR)])] : [];
  const isSuspect = (text: string): boolean => ALL_PHRASES.some((each) => isHeadline(text, each));
  let suspected = titles.some(isSuspect);
  const opening = openingOf(tree, ({ text, level }) => {
    suspected ||= level > 0 && isSuspect(plain(text));
    return suspected ? LONGEST_CONSENT : BARE;
  });
  if (opening.length === Infinity && !suspected) return undefined;
  const lines = opening.lines.map((line) => ({ ...line, text: plain(line.text) }));
  return { ...opening, tree, titles, lines, headlines: headlinesAmong(lines, title, opening.actions.length) };
}

/** The first `h1`, and what follows one that only names the site. With no `h1`, the first heading or line. */
function headlinesAmong(lines: readonly Line[], title: string, linkCount: number): Line[] {
  const headings = lines.filter(({ level }) => level > 0);
  const [first, second] = headings.filter(({ level }) => level === 1);
  if (!first)
    return [...headings.slice(0, 1), ...(linkCount <= FEW_LINKS && lines.length <= 2 ? lines.slice(0, 1) : [])];
  const next = lines[lines.indexOf(first) + 1];
  const isLeadIn = !/\p{L}/u.test(first.text) || isHeadline(first.text, phrases.ERROR);
  const namesSite =
    next?.level &&
    (!title || title.includes(first.text)) &&
    headings.length === 2 &&
    lines.length <= 2 + EXPLAINING_LINES;
  return [first, ...(second ? [second] : []), ...(next && (isLeadIn || namesSite) ? [next] : [])];
}

function isNamed({ titles, headlines }: Notice, pattern: RegExp): boolean {
  return [...titles, ...headlines.map(({ text }) => text)].some(
    (text) => text.length <= LONGEST_HEADLINE && pattern.test(text),
  );
}

/** The first headline and the lines that explain it. */
function leadOf({ lines, headlines }: Notice): readonly Line[] {
  const start = headlines[0] ? lines.indexOf(headlines[0]) : 0;
  return lines.slice(start, start + 1 + EXPLAINING_LINES);
}

/** A price under the headline makes it the name of a product. */
const isPriced = (notice: Notice): boolean => leadOf(notice).some(({ text }) => PRICE.test(text));

/** A notice is brief. Paragraphs make the headline their subject, the sooner if it goes on, as "Not Found: what it means". */
function isArticle({ headlines, lines }: Notice, pattern: RegExp): boolean {
  const isOwn = headlines.length > 0 && !headlines.some(({ text }) => pattern.test(text));
  const paragraphs = lines.filter(({ text, level }) => level === 0 && text.length > LONGEST_HEADLINE).length;
  return paragraphs >= (isOwn ? 2 : EXPLAINING_LINES);
}

function says(notice: Notice, { headline, vagueHeadline, sentence }: phrases.Phrases): boolean {
  const { lines, length, actions } = notice;
  const isSaid = ({ text }: Line): boolean => text.length <= BARE && sentence.test(text);
  const isClear = isNamed(notice, headline);
  if (isClear || isNamed(notice, vagueHeadline)) {
    if (length <= SHORT ? lines.some(isSaid) : isClear && leadOf(notice).some(isSaid)) return true;
    // The title alone may be that of a thread or a bug report, whose text a script is still to show.
    const isShell = lines.length === 0 && notice.tree.size > SHELL_NODES;
    return isClear && length <= UNEXPLAINED && !isShell && !isPriced(notice) && !isArticle(notice, headline);
  }
  // With no such headline, the sentence must be nearly all that there is.
  const others = lines.filter((line) => !isSaid(line));
  const isAlone = others.length < lines.length && others.length <= 2 && length <= BARE && actions.length <= FEW_LINKS;
  return isAlone && !isPriced(notice) && fieldsOf(notice).length <= 1 && !hasOwnHeadline(notice, others);
}

/** Whether a heading names something else than the site. */
function hasOwnHeadline({ titles }: Notice, lines: readonly Line[]): boolean {
  return lines.some(
    ({ text, level }) => level > 0 && !/^[\w.-]+\.[a-z]+$/.test(text) && (titles.length < 2 || text !== titles.at(-1)),
  );
}

function isOnlyHeadline({ lines, actions }: Notice, { vagueHeadline }: phrases.Phrases): boolean {
  return lines.length === 1 && actions.length <= 1 && vagueHeadline.test(lines[0]!.text);
}

/** The inputs that a person types into. */
function fieldsOf({ tree, inputs }: Notice): NodeId[] {
  return inputs.filter((input) => /^(?:text|email|tel|password|)$/i.test(tree.attribute(input, 'type') ?? ''));
}

function hasCaptcha({ tree, leftOut }: Notice): boolean {
  return findCaptchas(tree, 0).some((node) => !leftOut.some((outer) => outer <= node && node < tree.end[outer]!));
}

function isChallenge(notice: Notice): boolean {
  const { tree, length } = notice;
  if (says(notice, phrases.CHALLENGE)) return true;
  if (length > SHORT || isPriced(notice)) return false;
  if (isNamed(notice, phrases.CHALLENGE.vagueHeadline) && fieldsOf(notice).length <= 1 && hasCaptcha(notice))
    return true;
  if (notice.lines.length > 1 + EXPLAINING_LINES || notice.actions.length > FEW_LINKS) return false;
  return findChallenges(tree, 0).length > 0;
}

function isLogin(notice: Notice): boolean {
  const { tree, lines, length, titles, headlines, actions } = notice;
  if (length > SHORT) return false;
  if (says(notice, phrases.LOGIN)) return true;
  const fields = fieldsOf(notice);
  if (fields.length === 0 || isPriced(notice)) return false;
  const passwords = fields.filter((field) => isPasswordField(tree, field)).length;
  // A lesser heading may be that of a box beside the content.
  const names = [...titles, ...headlines.slice(0, 1).flatMap(({ text, level }) => (level === 1 ? text : []))];
  const isTitled = names.some((text) => isHeadline(text, phrases.LOGIN));
  // Some sites ask for the name first, and for the password on the next page.
  const asksName = fields.some((field) => /user|mail|login|identifier/i.test(tree.attribute(field, 'name') ?? ''));
  if (isTitled) return passwords > 0 || (asksName && fields.length === 1);
  if (passwords !== 1) return false;
  // The page keeps its own headline, and has the form in place of its text.
  const asks = ({ text }: Line): boolean => phrases.LOGIN.sentence.test(text) || phrases.PAYWALL.test(text);
  if (length <= BARE && leadOf(notice).some(asks)) return true;
  const other = lines.filter(
    ({ text, isInForm }) => !(isInForm && text.length < LONGEST_HEADLINE / 3) && !phrases.LOGIN_WORDS.test(text),
  );
  const links = actions.filter(
    (node) => tree.tag[node] === Tag.A && !phrases.LOGIN_WORDS.test(plain(textOf(tree, node))),
  );
  // A heading above the form names the site. One below it begins the content.
  const isBare = other.length === 0 || (other.length === 1 && other[0] === lines[0] && other[0]!.level > 0);
  return isBare && links.length <= 1 && fields.length <= 3 && !offersLogout(tree);
}

function isConsent(notice: Notice): boolean {
  const { tree, lines, length, actions } = notice;
  const { headline, vagueHeadline, sentence } = phrases.CONSENT;
  const isClear = isNamed(notice, headline);
  if (length > (isClear ? LONGEST_CONSENT : SHORT)) return false;
  const labelOf = (node: NodeId): string => plain(textOf(tree, node) || (tree.attribute(node, 'value') ?? ''));
  if (!(isClear || isNamed(notice, vagueHeadline)) || !actions.some((node) => phrases.ACCEPTING.test(labelOf(node))))
    return false;
  // A banner has the page's content beside it.
  const other = lines.filter(({ text }) => !sentence.test(text) && !isHeadline(text, phrases.CONSENT));
  if (other.some(({ text, level }) => level === 1 || (PRICE.test(text) && length <= BARE))) return false;
  const isTitled = notice.titles.some((text) => headline.test(text));
  return (
    isTitled || (actions.length <= FEW_LINKS && 3 * other.reduce((sum, { text }) => sum + text.length, 0) <= length)
  );
}
