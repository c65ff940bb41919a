// What the text, the labels and the class names of a link say about where it leads.
import { lazy } from '../../values/lazy.js';
import { bitsByWord, WordReader } from '../words.js';

const WORDS = {
  next: `next weiter vor vorwärts nächste nächster suivant suivante suivants suivantes suiv siguiente siguientes sig próxima próximo
    próximos seguinte següent successiva successivo successivi succ avanti prossima volgende nästa neste næste næsta seuraava
    järgmine następna następny następne dalej další ďalšia nasledujúca naslednja sljedeća sledeća következő următoarea următor
    înainte kitas nākamā sonraki ileri далее дальше вперед вперёд следующая следующие след далі наступна следваща напред επόμενη
    επόμενο επόμενα berikutnya selanjutnya seterusnya tiếp sau التالي التالية بعدی הבא अगला  다음 forward`,
  older: `older earlier ältere anciens antiguas antiguos antigas antigos vecchi oudere äldre eldre ældre vanhemmat starsze starší старые`,
  newer: `newer neuere récents recientes recentes recenti nieuwere nyare nyere nowsze novější новые`,
  more: `more continue continued mehr weitere plus suite más mais altri altro meer fler flere więcej více еще ещё daha fazla 더보기`,
  previous: `prev previous back zurück vorherige précédent précédente précédents anterior anteriores precedente precedenti indietro
    vorige föregående forrige edellinen poprzednia poprzedni wstecz předchozí előző önceki назад предыдущая пред попередня
    προηγούμενη sebelumnya trước السابق קודם 이전`,
  last: `last end final letzte ende dernière dernier fin última último ultima fine laatste sista siste ostatnia poslední son последняя
    конец 마지막`,
  page: `page pages results result posts entries items products records articles seite seiten ergebnisse beiträge résultats página pàgina
    resultados entradas pagina risultati articoli berichten sida side sivu strona stránka strana oldal sayfa страница сторінка
    σελίδα halaman trang الصفحة 페이지 pagination`,
  item: `post article story entry topic thread product project photo image slide video episode lesson day week month year step
    beitrag artikel thema artículo entrada articolo bericht запись статья`,
  filler: `go to the of load show view see on zur zu la a à de ver cargar voir laden anzeigen mostra carica na показать загрузить`,
};
export type Meaning = keyof typeof WORDS;

const UNSPACED = /[\u0e00-\u0e7f\u3040-\u9fff][\u0e00-\u0e7f\u3040-\u9fff\d]*/;
/** Chinese, Japanese and Thai set no spaces, so their phrases are matched whole. */
const PHRASES: readonly (readonly [RegExp, Meaning[]])[] = [
  [/^(?:下一?[页頁]|[后後]一?[页頁]|次のページへ?|次ページへ?|次の\d+件.{0,4}|หน้าถัดไป)$/, ['next', 'page']],
  [/^(?:次へ?|ถัดไป)$/, ['next']],
  [/^(?:下一[篇条章]|次の記事)/, ['next', 'item']],
  [/^(?:上一?[页頁篇]|前)/, ['previous']],
  [/^(?:[末尾][页頁]|最[后後])/, ['last']],
  [/^(?:もっと見る|さらに表示|(?:加载|查看)更多)$/, ['more']],
];

const MEANINGS = Object.keys(WORDS) as Meaning[];
const bitsOfWord = lazy(() => bitsByWord(WORDS));
const reader = new WordReader();

const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;

export interface Wording {
  readonly meanings: readonly Meaning[];
  /** How many of its words are neither numbers nor words of paging. */
  readonly otherWords: number;
}

export function wordingOf(text: string): Wording {
  const unspaced = UNSPACED.exec(text)?.[0];
  const phrase = unspaced && PHRASES.find(([pattern]) => pattern.test(unspaced));
  if (phrase) return { meanings: phrase[1], otherWords: 0 };
  const meanings: Meaning[] = [];
  let otherWords = 0;
  for (reader.read(text); reader.next();) {
    const bits = bitsOfWord().get(reader.hash);
    if (bits) meanings.push(MEANINGS[31 - Math.clz32(bits)]!);
    else if (!isDigit(text.charCodeAt(reader.start))) otherWords++;
  }
  return { meanings, otherWords };
}

/** Whether a text speaks of what comes next, or says "more" or "older" and nothing else. */
export function speaksOfPaging(text: string): boolean {
  const { meanings, otherWords } = wordingOf(text);
  return meanings.includes('next') || (otherWords === 0 && (meanings.includes('older') || meanings.includes('more')));
}

/** Whether a text may be that of a pager's link: a number, an arrow, or words such as "Previous". */
export function isPagerText(text: string): boolean {
  const { meanings, otherWords } = wordingOf(text);
  return /^[^\p{L}\d]*\d{0,3}[^\p{L}\d]*$/u.test(text) || (otherWords === 0 && meanings.length > 0);
}

/** Whether a text says "next page" or "older posts" and no more, in any of some forty languages. */
export function saysNext(text: string): boolean {
  const { meanings, otherWords } = wordingOf(text);
  return otherWords === 0 && !meanings.includes('item') && (meanings.includes('next') || meanings.includes('older'));
}

export const ARROWS = {
  singleArrow: /^[[(]?\s*(?:[›>→▶►▸❯⟩〉＞⟶➔➜⇒]|-+>)\s*[\])]?$/,
  doubleArrow: /^[[(]?\s*(?:»|>\s?>|››|≫|⟫|》)\s*[\])]?$/,
  endArrow: /^[[(]?\s*(?:[›>»]+\s?\||»»|>>>|⇥|⏭)\s*[\])]?$/,
};

/** What class names, ids and the file names of images say, as patterns for their words. */
export const NAMES = {
  next: /\b(?:next|nxt|forward|fwd|older|suivant|weiter|siguiente)|next\b/,
  previous: /\bprev(?!iew|next)|\bnewer\b/,
  last: /\blast\b|\bend\b|double right/,
  right: /\b(?:arrow|chevron|angle|caret|icon) ?right\b|\bright ?arrow/,
  more: /\b(?:load|show) ?more\b|infinite/,
  pager: /pager|paging|pagina[tcgvz]|\bpage ?(?:nav|num|link|list|item)|\bpages\b|\bpagi\b|seiten/,
  otherControl: /calendar|\bdate\b|month|slide|carousel|swiper|gallery|lightbox|wizard|\btabs?\b|rating/,
  neighbour:
    /\b(?:post|article|entry|story|product|item) (?:nav|pagination|next|prev)|\b(?:next|prev|previous) (?:post|article|entry|story|product)\b|adjacent/,
  current: /current|active|selected|\b(?:cur|on|now|this)\b/,
  disabled: /disabled/,
};
