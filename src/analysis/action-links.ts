// Links that do something, such as logging out or filling a basket. Whoever follows links by guess must leave them alone.
import { textOf } from '../page/text.js';
import type { NodeId, Tree } from '../page/tree.js';
import { fold } from '../values/fold.js';

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

const SESSION = anyOf(`log_?(?:out|off|in|on) sign_?(?:out|off|in|up) abmelden anmelden ausloggen (?:se_)?deconne\\w+
  uitloggen cerrar_sesion salir sair esci wyloguj`);
const BASKET =
  anyOf(`cart basket bag trolley wish_?list watch_?list favou?rites? compare comparison warenkorb merkzettel
  panier carrito cesta carrello carrinho winkelwagen koszyka?`);
const PUTTING = anyOf('add put move save remove empty clear ajouter anadir agregar aggiungi adicionar dodaj in_den in');
const VERB =
  anyOf(`add buy order_now checkout delete destroy remove cancel subscribe unsubscribe follow unfollow like unlike
  (?:up|down)?vote flag hide approve reject accept decline confirm activate deactivate enable disable reset revoke edit
  reserve redeem toggle mark_(?:as_|all_)?read set_?(?:currency|language|locale) loschen entfernen kaufen bestellen supprimer
  acheter eliminar comprar`);
const OBJECT = anyOf('now it this me all item items entry post comment account order product booking subscription');
const PHRASE = `(?:${SESSION}|${PUTTING}_?(?:to|from|au|al|ao|do)?_?(?:my_|the_)?${BASKET}|${VERB}(?:_?${OBJECT}){0,2})`;

/** A whole step of a path, or a whole key or value of a query. "Paint remover" and "bread-basket" are no actions. */
const IN_ADDRESS = new RegExp(
  `^(?:do_?|user_|account_)?(?:${PHRASE}|${BASKET}_?(?:add|remove|update)\\w*)(?:_?(?:id|\\d+))?$`,
);
const IN_WORDS = new RegExp(
  `^(?:${PHRASE}|${SESSION}_.*|${PUTTING}_(?:.*_)?(?:to|from|au|al|ao|do|den)_(?:\\w+_)?${BASKET}|jetzt_${VERB})$`,
);
const IN_NAMES = new RegExp(`(?:^|_)(?:log_?out|sign_?out|add_?to_?${BASKET}|buy_?now)(?:_|$)`);
const GUARD_KEY = /^(?:\w*nonce|[cx]srf\w*|authenticity_token|sesskey|form_key)$/;
const PLACE = /^(?:cart|warenkorb|panier|carrito|wishlist)$/;
const ATTRIBUTES = ['data-method', 'data-turbo-method', 'data-confirm', 'data-turbo-confirm', 'hx-post', 'hx-delete'];

const wordsOf = (text: string): string =>
  fold(text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).replace(/[^\p{L}\p{N}]+/gu, '_');

export function isActionAddress(address: string): boolean {
  const url = URL.parse(address, 'https://page.invalid/');
  if (!url) return false;
  const steps = url.pathname.split('/').map((step) => wordsOf(step.replace(/[.;].*/, '')));
  const query = [...url.searchParams].flatMap(([key, value]) =>
    // The words of a search are the user's, whatever they are.
    /^(?:q|s|query|search|tag)$/.test(key) ? [] : [key, ...value.split('/')].map(wordsOf),
  );
  // A folder on this machine says nothing about the page in it.
  const own = url.protocol === 'file:' ? steps.slice(-1) : steps;
  return (
    [...own, ...query].some((part) => IN_ADDRESS.test(part) || PLACE.test(part)) ||
    query.some((key) => GUARD_KEY.test(key))
  );
}

/** Whether a link looks like an action, by its address, its words or its markup. */
export function isActionLink(tree: Tree, link: NodeId): boolean {
  const read = (name: string): string => tree.attribute(link, name) ?? '';
  return (
    isActionAddress(read('href')) ||
    ATTRIBUTES.some((name) => !['', 'get'].includes(read(name).toLowerCase())) ||
    /\bconfirm\(/.test(read('onclick')) ||
    IN_NAMES.test(wordsOf(`${read('class')} ${read('id')}`)) ||
    [textOf(tree, link), read('title'), read('aria-label')].some(
      (text) => text.length < 100 && IN_WORDS.test(wordsOf(text)),
    )
  );
}
