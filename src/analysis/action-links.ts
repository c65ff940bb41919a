// Links that do something, such as logging out or filling a basket. Whoever follows links by guess must leave them alone.
import { HEADINGS } from '../page/tags.js';
import { textOf } from '../page/text.js';
import type { NodeId, Tree } from '../page/tree.js';
import { fold } from '../values/fold.js';

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

const SESSION = anyOf(`log_?(?:out|off|in|on) sign_?(?:out|off|in|up) abmelden anmelden ausloggen (?:se_)?deconne\\w+
  uitloggen cerrar_sesion wyloguj`);
const BASKET =
  anyOf(`cart basket bag trolley wish_?list watch_?list favou?rites? compare comparison warenkorb merkzettel
  panier carrito cesta carrello carrinho winkelwagen koszyka?`);
const PUTTING = anyOf('add put move save remove empty clear ajouter anadir agregar aggiungi adicionar dodaj in');
const PREPOSITION = anyOf('to from in au al ao do den');
/** These mean an action wherever they stand. */
const PLAIN_VERB = anyOf(`checkout delete destroy remove unsubscribe unfollow unlike (?:up|down)vote deactivate revoke
  mark_(?:as_|all_)?read set_?(?:currency|language|locale) loschen entfernen supprimer eliminar`);
/** These may also name a product or a department. */
const VERB =
  anyOf(`add buy order cancel subscribe follow like vote flag hide approve reject accept decline confirm activate
  enable disable reset reserve redeem toggle kaufen bestellen acheter comprar sair salir esci`);
const OBJECT = anyOf('now it this me my all items? entry post comment account order product booking subscription');
const PHRASE =
  anyOf(`${SESSION} ${PUTTING}_?${PREPOSITION}?_?(?:my_|the_)?${BASKET} ${BASKET}_?(?:add|remove|update)\\w*
  ${PLAIN_VERB}(?:_?${OBJECT}){0,2} ${VERB}(?:_?${OBJECT}){1,2} jetzt_${VERB}`);

// Each is for a whole step of a path, a whole key or value of a query, or a link's whole text: "Paint remover" is no action.
const IS_PHRASE = new RegExp(`^(?:do_?|user_|account_)?${PHRASE}(?:_?(?:id|\\d+))?$`);
const IS_VERB = new RegExp(`^${VERB}$`);
const IS_BASKET = /^(?:cart|basket|warenkorb|panier|carrito|wishlist)$/;
const IS_SENTENCE = new RegExp(`^(?:${SESSION}_.*|${PUTTING}_(?:.*_)?${PREPOSITION}_(?:[^_]+_){0,2}${BASKET})$`);
const IN_NAMES = new RegExp(`(?:^|_)(?:log_?out|sign_?out|add_?to_?${BASKET}|buy_?now)(?:_|$)`);
const COMMAND_KEY = /^(?:a|act|action|do|cmd|command|task|op|method|route|controller)$/;
const SEARCH_KEY = /^(?:q|s|query|search|tag|keywords?)$/;
const GUARD_KEY = /^(?:\w*nonce|[cx]srf\w*|authenticity_token|sesskey|form_key)$/;
const ATTRIBUTES = ['data-method', 'data-turbo-method', 'data-confirm', 'data-turbo-confirm', 'hx-post', 'hx-delete'];
const ENDS_SESSION = /^[a-z]+_(?:log|sign)_?(?:out|off)$/;
/** The words of a link to a page about an action: a function's name, a question, or a term of a manual. */
const TOPIC = /\w\(\)|^(?:how|what|why|when|about|using)\s|\s(?:function|method|command|endpoint|statement|operator)$/i;
/** A manual's page on a command. It is a plain file, and names nothing to act on. */
const COMMAND_PAGE = /(?:^|\/)(?:delete|destroy|remove|revoke|deactivate|set_?locale)\.(?:html?|md|pdf)(?:#|$)/i;
const LONGEST_COMMAND = 100;

const wordsOf = (text: string): string =>
  fold(text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).replace(/[^\p{L}\p{N}]+/gu, '_');

function isActionPath(steps: readonly string[]): boolean {
  const hasObject = (at: number): boolean =>
    [steps[at - 1], steps[at + 1]].some((step = '') => /^\d+$/.test(step) || IS_BASKET.test(step));
  const isAction = (step: string, at: number): boolean =>
    IS_PHRASE.test(step) || ENDS_SESSION.test(step) || (IS_VERB.test(step) && hasObject(at));
  return steps.some(isAction) || (steps.length === 1 && IS_BASKET.test(steps[0]!));
}

function isActionParameter([name, value]: [string, string]): boolean {
  const [key, words] = [wordsOf(name), value.split('/').map(wordsOf)];
  if (IS_PHRASE.test(key) || GUARD_KEY.test(key) || (IS_VERB.test(key) && key !== 'order' && /^\d+$/.test(value)))
    return true;
  return (
    !SEARCH_KEY.test(key) && words.some((word) => IS_PHRASE.test(word) || (COMMAND_KEY.test(key) && IS_VERB.test(word)))
  );
}

/** An action needs its object, and an address gives that by a query or a number. */
const hasArgument = (address: string): boolean => /[?;]|\/\d+(?:[/#]|\.[a-z]|$)/.test(address);

const isCommandPage = (address: string): boolean => COMMAND_PAGE.test(address) && !hasArgument(address);

export function isActionAddress(address: string): boolean {
  const url = URL.parse(address, 'https://page.invalid/');
  if (!url || isCommandPage(url.pathname + url.search)) return false;
  const steps = url.pathname.split('/').flatMap((step) => wordsOf(step.replace(/[.;].*/, '')) || []);
  // A folder on this machine says nothing about the page in it.
  return (
    isActionPath(url.protocol === 'file:' ? steps.slice(-1) : steps) || [...url.searchParams].some(isActionParameter)
  );
}

/** Whether a link looks like an action, by its address, its words or its markup. */
export function isActionLink(tree: Tree, link: NodeId): boolean {
  const read = (name: string): string => tree.attribute(link, name) ?? '';
  const [href, text] = [tree.attribute(link, 'href') ?? read('src'), textOf(tree, link)];
  const isMarked =
    ATTRIBUTES.some((name) => !['', 'get'].includes(read(name).toLowerCase())) ||
    /\bconfirm\(/.test(read('onclick')) ||
    IN_NAMES.test(wordsOf(`${read('class')} ${read('id')}`));
  if (isMarked) return true;
  const place = href.replace(/^(?:\w+:)?\/\/[^/]*/, '');
  const isCode = [tree.parent[link]!, link + 1].some(
    (node) => node < tree.end[link]! && tree.isElement(node) && tree.name(node) === 'code',
  );
  if (isCommandPage(place) || ((isCode || TOPIC.test(text)) && !hasArgument(place))) return false;
  if (isActionAddress(href)) return true;
  const isTitle = [tree.tag[tree.parent[link]!]!, ...tree.tag.subarray(link, tree.end[link])].some((tag) =>
    HEADINGS.has(tag),
  );
  // The words of a link to a section are its heading.
  if (isTitle || /^[^?#]+#[a-z]/i.test(href)) return false;
  // A department "Buy" is at an address that says so too, and names no one thing to buy.
  const isCommand = (words: string): boolean =>
    IS_PHRASE.test(words) || IS_SENTENCE.test(words) || (IS_VERB.test(words) && /\d/.test(place));
  return [text, read('title'), read('aria-label')].some(
    (words) => words !== '' && words.length < LONGEST_COMMAND && isCommand(wordsOf(words)),
  );
}
