// When a page was published: the days that it declares or shows, each judged by all that speaks for it.
import weights from '../../../data/models/published.json' with { type: 'json' };
import type { Page } from '../../page/page.js';
import { Tag } from '../../page/tags.js';
import { NONE, type NodeId } from '../../page/tree.js';
import { scan, settle, settledValue } from '../../values/find.js';
import type { LocaleHints } from '../../values/locale.js';
import type { Match } from '../../values/match.js';
import { count, perPage, rank, type Candidate, type DraftFeatures, type Ranked } from '../choice.js';
import { Model } from '../model.js';
import { declaredOf } from './declared.js';
import { languageOfPage } from './language.js';
import { leadIn } from './names.js';
import { isList, leastProbabilityFor, metadataContextOf, type MetadataContext } from './context.js';

export interface Published extends Candidate {
  /** An ISO 8601 day, with the time if the page declares it. */
  readonly date: string;
  readonly node: NodeId;
}

interface Draft extends Published {
  date: string;
  readonly features: DraftFeatures;
  shown?: Showing & { readonly cost: number };
}

interface Showing {
  readonly node: NodeId;
  readonly line: number;
  /** The words before it, and the length of the other text beside it. */
  readonly label: string;
  readonly textBeside: number;
}

export const publishedModel = new Model('published', weights);

const ISO = /^(\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8]))(T\d\d:\d\d(?::\d\d)?(?:Z|[-+]\d\d:\d\d)?)?$/;
const DATE_TAG = /date|time$|publish|created|issued|modified/;
const MODIFIED =
  /modif|updat|revis|edit|review|aktualis|geändert|mis à jour|actualiz|atualiz|aggiorn|bijgewerkt|oppdater|uppdater|güncel|обновл|更新|수정/i;
const PUBLISHED =
  /publi|pub_?date|post|creat|issued|written|asked|submit|start|release|veröffentl|erstellt|pubblic|geplaatst|yayın|опублик|发布|公開|配信|입력|등록/i;
const OTHER_EVENT = /join|regist|since|expir|until|deadline|ends?\b|effective|valid|access|retriev|born|©|copyright/i;
const PROPERTIES = {
  datepublished: 'published',
  datecreated: 'created',
  uploaddate: 'created',
  datemodified: 'modified',
};
const DAY_IN_ADDRESS = /(?<!\d)((?:19|20)\d\d)[/-]?(\d\d)(?:[/-]?(\d\d))?(?!\d)/;
const MAY_BE_DATE = /(?:19|20|25)\d\d|\d[./-]\d\d?[./-]\d\d|[年년]/;
/** A day close to a year. The full search is slow, and most years stand in a notice of copyright. */
const HAS_DAY = /(?<!\d)\d\d?(?!\d).{1,22}?\d\d|\d{4}\D{1,14}\d\d?(?!\d)/;
const LONGEST_LINE = { nearTitle: 200, elsewhere: 90 };
const LINES_AROUND_TITLE = 15;
/** Lines with a date that are read before the title, and in all. A list may have thousands. */
const MOST_LINES = { above: 4, all: 12 };
const FIRST_YEAR = '1900';
const DAY = 24 * 60 * 60 * 1000;

class DateSearch {
  private readonly drafts = new Map<string, Draft>();
  private readonly context: MetadataContext;
  private readonly hints: LocaleHints;
  private shownCount = 0;

  constructor(private readonly page: Page) {
    this.context = metadataContextOf(page);
    this.hints = { language: languageOfPage(page) };
  }

  candidates(): Published[] {
    this.addDeclared();
    this.addTimeElements();
    this.addShown();
    const address = declaredOf(this.page.tree).address ?? URL.parse(this.page.url ?? '');
    const path = address?.protocol.startsWith('http') ? address.pathname : '';
    const [, year, month, day] = DAY_IN_ADDRESS.exec(path) ?? [];
    if (day) this.declare('inAddress', `${year}-${month}-${day}`, 0);
    const drafts = [...this.drafts].sort(([a], [b]) => a.localeCompare(b));
    const declaredAs = (name: string): [string, Draft] | undefined => drafts.find(([, { features }]) => features[name]);
    const [published, modified] = [declaredAs('published'), declaredAs('modified')];
    const shown = drafts.flatMap(([, draft]) => (draft.shown ? [draft.shown.cost] : [])).sort((a, b) => a - b);
    const daysFrom = (date: string, other: typeof published): number =>
      other ? (Date.parse(date) - Date.parse(other[0])) / DAY : -1e5;
    for (const [place, [date, draft]] of drafts.entries()) {
      Object.assign(draft.features, this.context.features, {
        days: drafts.length,
        shownDays: shown.length,
        earlierDays: place,
        laterDays: drafts.length - 1 - place,
        daysAfterPublished: daysFrom(date, published),
        daysAfterModified: daysFrom(date, modified),
        publishedIsShown: published?.[1].shown?.cost ?? 1e5,
        monthInAddress: year ? Number(date.startsWith(`${year}-${month}`)) : -1,
      });
      if (draft.shown) this.describe(draft.features, draft.shown, shown.indexOf(draft.shown.cost));
    }
    return drafts.map(([, draft]) => draft);
  }

  private draftOf(date: string, node: NodeId): Draft | undefined {
    const day = date.slice(0, 'yyyy-mm-dd'.length);
    // Programs write the start of their epoch for a date that is not set.
    if (!/^\d{4}-\d\d-\d\d$/.test(day) || day < FIRST_YEAR || day === '1970-01-01') return undefined;
    if (!this.drafts.has(day)) this.drafts.set(day, { date: day, node, features: {} });
    return this.drafts.get(day);
  }

  /** Reads a date that is written for programs. */
  private read(text: string): string {
    if (ISO.test(text)) return text;
    if (/^1\d{9}(?:\d{3})?$/.test(text))
      return new Date(Number(text.padEnd(13, '0'))).toISOString().replace(/\.\d+/, '');
    const matches = text.length < LONGEST_LINE.elsewhere ? scan('date', text, this.hints).slice(0, 1) : [];
    return matches[0] ? String(settledValue(matches[0], settle('date', matches, this.hints)) ?? '') : '';
  }

  private declare(source: string, text: string, node: NodeId, event?: string): void {
    const date = this.read(text.trim());
    const draft = this.draftOf(date, node);
    if (!draft) return;
    count(draft.features, source);
    if (event) count(draft.features, event);
    if (event === 'published' && draft.date.length < date.length && !draft.date.includes('T')) draft.date = date;
  }

  private addDeclared(): void {
    const declared = declaredOf(this.page.tree);
    for (const [name, tags] of declared.metaTags) {
      const { content, node } = tags[0]!;
      if (!DATE_TAG.test(name) || OTHER_EVENT.test(name) || !/\d{4}/.test(content)) continue;
      const event = MODIFIED.test(name) ? 'modified' : PUBLISHED.test(name) ? 'published' : 'dated';
      this.declare(`${event} tag`, content, node, event);
    }
    let others = 0;
    for (const entity of declared.entities) {
      for (const [property, event] of Object.entries(PROPERTIES)) {
        const statement = entity.properties.get(property)?.[0];
        const role = statement && declared.roleOf(entity);
        if (!statement || (role === 'other' && ++others > 4)) continue;
        this.declare(`${event} ${role}`, statement.text, statement.node, role === 'other' ? undefined : event);
      }
    }
  }

  private addTimeElements(): void {
    const { index } = this.context;
    const { tree, runs } = index;
    let seen = 0;
    for (const node of tree.allWithTag(Tag.Time)) {
      if (seen >= MOST_LINES.all) break;
      const place = Math.min(index.spanOf(node).from, runs.length - 1);
      const line = runs[place]?.line;
      if (line === undefined || (seen >= MOST_LINES.above && this.context.linesFromTitle(line) < -LINES_AROUND_TITLE))
        continue;
      seen++;
      const draft = this.draftOf(
        this.read((tree.attribute(node, 'datetime') ?? tree.attribute(node, 'title') ?? '').trim()),
        node,
      );
      if (!draft) continue;
      count(draft.features, 'timeElements');
      this.show(draft, { node, line, label: this.labelBefore(place), textBeside: 0 });
    }
  }

  private addShown(): void {
    const { index } = this.context;
    const { runs, lines } = index;
    const found: (Showing & { match: Match })[] = [];
    for (let place = 0, seen = 0; place < runs.length && seen < MOST_LINES.all; place++) {
      const { line, node, text: own } = runs[place]!;
      const distance = this.context.linesFromTitle(line);
      const longest = Math.abs(distance) <= LINES_AROUND_TITLE ? LONGEST_LINE.nearTitle : LONGEST_LINE.elsewhere;
      if (
        own.length > longest ||
        !MAY_BE_DATE.test(own) ||
        (seen >= MOST_LINES.above && distance < -LINES_AROUND_TITLE)
      )
        continue;
      // A day, its month and its year may each have an element.
      const from = own.length < 'd May yyyy'.length ? Math.max(0, place - 2) : place;
      const text =
        from === place
          ? own
          : runs
              .slice(from, place + 1)
              .map((run) => run.text.slice(-20))
              .join(' ');
      const matches = HAS_DAY.test(text)
        ? scan('date', text, this.hints).filter(({ loose, start }) => !loose || start === 0)
        : [];
      if (matches.length > 0) seen++;
      const lineLength = runs
        .slice(Math.max(lines[line]!.from, place - 8), Math.min(lines[line]!.to, place + 8))
        .reduce((sum, run) => sum + run.text.length, 0);
      for (const [number, match] of matches.entries()) {
        const label = text.slice(matches[number - 1]?.end ?? 0, match.start).slice(-30);
        found.push({
          match,
          node,
          line,
          label: /\p{L}{3}/u.test(label) ? label : this.labelBefore(from),
          textBeside: lineLength - (match.end - match.start),
        });
      }
    }
    const settlement = settle(
      'date',
      found.map(({ match }) => match),
      this.hints,
    );
    for (const showing of found) {
      const { match } = showing;
      // Where the order of day and month is open, a declared date may settle it. It is never guessed.
      const date =
        Object.values(match.readings ?? {})
          .map(String)
          .find((reading) => this.drafts.has(reading.slice(0, 10))) ?? settledValue(match, settlement);
      const draft = this.draftOf(String(date), showing.node);
      if (!draft) continue;
      count(draft.features, 'showings');
      this.show(draft, showing);
    }
  }

  private labelBefore(place: number): string {
    const text = this.context.index.runs[place - 1]?.text ?? '';
    return text.length < 30 && !/\d{4}/.test(text) ? text : '';
  }

  private show(draft: Draft, showing: Showing): void {
    const { features } = draft;
    const { label, line } = showing;
    if (MODIFIED.test(label)) count(features, 'saysModified');
    else if (OTHER_EVENT.test(label)) count(features, 'saysOtherEvent');
    else if (PUBLISHED.test(label)) count(features, 'saysPublished');
    if (!features.saysOtherEvent && this.context.linesFromTitle(line) >= 0)
      features.placeAfterTitle ??= ++this.shownCount;
    const cost = this.context.costOf(line);
    if (!draft.shown || cost < draft.shown.cost) draft.shown = { ...showing, cost };
  }

  private describe(features: DraftFeatures, { node, line, textBeside }: Showing, nearerDays: number): void {
    const { runs, lines } = this.context.index;
    const { from, to } = lines[line]!;
    const neighbours = runs
      .slice(Math.max(0, from - 3), Math.min(to, from + 8) + 3)
      .filter(({ text }) => text.length < 80);
    this.context.describe(features, node, line);
    Object.assign(features, {
      nearerDays,
      textBeside,
      isLink: runs[from]!.link !== NONE,
      isHeading: runs[from]!.heading !== NONE,
      besideByline: neighbours.some(({ text }) => leadIn(text)?.credits === 'writing'),
      besideReadingTime: neighbours.some(({ text }) => /\bmin(?:ute)?s?\b/i.test(text)),
    });
  }
}

export const publishedCandidates = (page: Page): Published[] => new DateSearch(page).candidates();

export function choosePublished(candidates: readonly Published[], isOnList: boolean): Ranked<Published> | undefined {
  return rank(publishedModel, candidates).find(
    ({ features, probability }) => probability >= leastProbabilityFor(features, Boolean(features.published), isOnList),
  );
}

export const publishedOf = perPage((page) => choosePublished(publishedCandidates(page), isList(page)));
