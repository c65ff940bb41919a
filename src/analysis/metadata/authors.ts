// Who wrote a page: the names that it declares or shows, each judged by all that speaks for it.
import weights from '../../../data/models/authors.json' with { type: 'json' };
import type { Page } from '../../page/page.js';
import { NONE, type NodeId } from '../../page/tree.js';
import { squeezed } from '../../values/fold.js';
import { perPage, rank, type Candidate, type Ranked } from '../choice.js';
import { propertyTexts, textsOf } from '../embedded-data.js';
import { Model } from '../model.js';
import type { TextRun } from '../text-index.js';
import { declaredOf } from './declared.js';
import { Mark, marksOf } from './marks.js';
import {
  declaredNames,
  isGroupName,
  isJobTitle,
  isPersonName,
  leadIn,
  namesIn,
  withoutHonorific,
  type Lead,
} from './names.js';
import { surroundingsOf, type DraftFeatures, type Surroundings } from './surroundings.js';

export interface Author extends Candidate {
  readonly name: string;
  readonly node: NodeId;
  /** The lists of names that it is in, by line or by declaring source, with its place in each. */
  readonly lists: ReadonlyMap<unknown, number>;
}

interface Draft extends Author {
  name: string;
  node: NodeId;
  readonly lists: Map<unknown, number>;
  readonly features: DraftFeatures;
  /** The run that shows it best. */
  shown?: { readonly run: number; readonly cost: number };
}

export const authorsModel = new Model('authors', weights);

const AUTHOR_TAG = /(?:^|[.:_-])(?:authors?|creator|byl|byline)(?:_name)?$/;
const PROFILE_LINK =
  /\/(?:authors?|autor(?:e[ns]?)?|auteurs?|by|writers?|contributors?|journalists?|people|staff|team|profiles?|users?|u|members?)[/.]|[?&]author=|\/@[\w.-]+\/?$|memberlist|action=profile/i;
const MAY_LEAD = /\b(?:by|von|par|por|door|przez|d[ie]|a[vf]|od|words|text|story)\b|aut[eho]|writer|:|[^\0-\u024f]/i;
const LINES_AROUND_TITLE = { above: 4, below: 12 };
const LONGEST_BYLINE = 200;
const MOST_NAMES = 60;
/** Below this probability a page is taken to name no author. */
const LEAST_PROBABILITY = 0.15;
/** The same for a name that stands in one list with the likeliest. */
const LEAST_FOR_COAUTHOR = 0.1;

const count = (features: DraftFeatures, name: string): number => (features[name] = Number(features[name] ?? 0) + 1);

class AuthorSearch {
  private readonly drafts = new Map<string, Draft>();
  private readonly surroundings: Surroundings;
  private readonly listSizes = new Map<unknown, number>();
  private markedCount = 0;

  constructor(private readonly page: Page) {
    this.surroundings = surroundingsOf(page);
  }

  candidates(): Author[] {
    this.addDeclared();
    const declaredCount = this.drafts.size;
    this.addShown();
    const siteNames = declaredOf(this.page.tree).siteNames.map(squeezed);
    const drafts = [...this.drafts];
    const some = (test: (features: DraftFeatures) => unknown): number =>
      drafts.filter(([, { features }]) => test(features)).length;
    const ofPage = {
      ...this.surroundings.features,
      declaredNames: declaredCount,
      declaredAndShown: some((features) => features.sources && features.showings),
      declaredPersons: some((features) => features.sources && features.isPersonName),
      leadNames: some((features) => features.afterLead),
      markedNames: this.markedCount,
    };
    for (const [key, { name, features, shown, lists }] of drafts) {
      Object.assign(features, ofPage, {
        words: name.split(' ').length,
        length: name.length,
        isGroupName: isGroupName(name),
        isJobTitle: isJobTitle(name),
        isLowerCase: name === name.toLowerCase(),
        hasDigitOrSign: /[\d_@]/.test(name),
        isSiteName: siteNames.includes(key),
        holdsSiteName: siteNames.some((site) => site.length > 2 && (key.includes(site) || site.includes(key))),
        isPartOfName: drafts.some(
          ([other, draft]) => other !== key && other.includes(key) && draft.features.isPersonName,
        ),
        holdsDeclaredName: drafts.some(
          ([other, draft]) => other !== key && key.includes(other) && draft.features.sources,
        ),
        listSize: Math.max(...[...lists.keys()].map((list) => this.listSizes.get(list)!)),
      });
      if (shown) this.describeRun(features, shown.run);
    }
    return drafts.map(([, draft]) => draft);
  }

  private draftOf(name: string, node: NodeId, list: unknown): Draft | undefined {
    const key = squeezed(withoutHonorific(name));
    if (!this.drafts.has(key) && key && this.drafts.size < MOST_NAMES)
      this.drafts.set(key, { name, node, lists: new Map(), features: { isPersonName: isPersonName(name) } });
    const draft = this.drafts.get(key);
    if (draft && !draft.lists.has(list)) {
      const place = this.listSizes.get(list) ?? 0;
      draft.lists.set(list, place);
      this.listSizes.set(list, place + 1);
    }
    return draft;
  }

  private addDeclared(): void {
    const declared = declaredOf(this.page.tree);
    const add = (source: string, text: string, node: NodeId, list: unknown): DraftFeatures[] =>
      declaredNames(text).flatMap((name) => {
        const features = this.draftOf(name, node, list)?.features;
        if (features && count(features, source) === 1) count(features, 'sources');
        return features ? [features] : [];
      });
    for (const { name, content, node } of declared.metaTags) {
      const isLabelled = /^twitter:data\d$/.test(name) && leadIn(declared.meta(name.replace('data', 'label')) ?? '');
      if (isLabelled) add('socialTag', content, node, name);
      else if (AUTHOR_TAG.test(name) && !name.startsWith('twitter:'))
        add(
          name === 'author' ? 'authorTag' : name.startsWith('citation') ? 'citationTag' : 'otherTag',
          content,
          node,
          name,
        );
    }
    let others = 0;
    for (const entity of declared.entities) {
      const statements = entity.properties.get('author') ?? entity.properties.get('creator');
      const role = statements && declared.roleOf(entity);
      if (!statements || (role === 'other' && ++others > 3)) continue;
      for (const statement of statements) {
        const texts = statement.entity ? propertyTexts(statement.entity, 'name') : [];
        for (const features of add(`of ${role}`, texts[0] ?? textsOf(statement)[0] ?? '', statement.node, entity)) {
          features.isOrganization ||= statement.entity?.types.some((type) => type.endsWith('Organization')) ?? false;
          features.ofFirstWork ||= entity === declared.works[0];
        }
      }
    }
  }

  private addShown(): void {
    const { surroundings } = this;
    const { tree, runs } = surroundings.index;
    const marks = marksOf(tree);
    const declared = [...this.drafts.values()].map(({ name }) => name);
    let lead: Lead | undefined;
    let list = NONE;
    for (let place = 0; place < runs.length; place++) {
      const run = runs[place]!;
      const { text, line, link, node } = run;
      const handed = lead;
      lead = undefined;
      const distance = surroundings.linesFromTitle(line);
      if (text.length > LONGEST_BYLINE || distance === 0) continue;
      // A comma or "and" carries a list of names on to the next run.
      if (/^(?:[,;:&]|,? ?(?:and|und|et|y|e|og|och))$/i.test(text)) {
        lead = handed ?? (list === NONE ? undefined : { rest: '', credits: 'unclear' });
        continue;
      }
      const isNearTitle = distance >= -LINES_AROUND_TITLE.above && distance <= LINES_AROUND_TITLE.below;
      const isMarked = (marks.near(node) & (Mark.author | Mark.user)) !== 0;
      const own =
        text.length < LONGEST_BYLINE / 2 || isNearTitle || isMarked
          ? this.leadOf(text, isNearTitle || isMarked)
          : undefined;
      if (own && !own.rest) {
        [lead, list] = [own, NONE];
        continue;
      }
      const isProfile = link !== NONE && text.length < 50 && this.isProfileLink(link);
      const announced = own ?? handed;
      const isOffered = announced || isMarked || isProfile || declared.includes(text);
      const names =
        isOffered || isNearTitle
          ? namesIn(own?.rest ?? text).filter(
              (name) => isOffered || isPersonName(name) || isGroupName(name) || link !== NONE,
            )
          : [];
      const continues =
        list !== NONE && !own && (handed || runs[place - 1]!.line === line || this.isTwin(runs[place - 1]!, run));
      list = names.length === 0 ? NONE : continues ? list : place;
      for (const name of names) {
        const draft = this.draftOf(name, node, list);
        if (draft) this.show(draft, name, place, { announced, isMarked, isProfile });
      }
      if (names.length > 0 && announced && /(?:,|&|\band)$/.test(text)) lead = announced;
    }
  }

  /** "By" is common in prose, so away from a byline it counts only where it plainly credits someone. */
  private leadOf(text: string, mayBeByline: boolean): Lead | undefined {
    const lead = MAY_LEAD.test(text) ? leadIn(text) : undefined;
    return lead && (mayBeByline || (lead.credits === 'writing' && !/^\p{Ll}+ /u.test(lead.rest))) ? lead : undefined;
  }

  private isProfileLink(link: NodeId): boolean {
    const { tree } = this.page;
    return (
      PROFILE_LINK.test(tree.attribute(link, 'href')!) || (tree.attribute(link, 'rel')?.includes('author') ?? false)
    );
  }

  /** Whether two runs are marked up alike, as the names of a list are. */
  private isTwin(one: TextRun, other: TextRun): boolean {
    const { tree } = this.page;
    const [a, b] = [tree.parent[one.node]!, tree.parent[other.node]!];
    return tree.tag[a] === tree.tag[b] && tree.attribute(a, 'class') === tree.attribute(b, 'class');
  }

  private show(
    draft: Draft,
    name: string,
    run: number,
    how: { announced?: Lead; isMarked: boolean; isProfile: boolean },
  ): void {
    const { features } = draft;
    const { node, line } = this.surroundings.index.runs[run]!;
    const isCredited = how.announced?.credits === 'writing';
    count(features, 'showings');
    if (how.announced) count(features, isCredited ? 'afterLead' : `after ${how.announced.credits} lead`);
    if (how.isProfile) count(features, 'profileLinks');
    if (how.isMarked) count(features, 'markedShowings');
    const isSignalled = isCredited || how.isProfile || how.isMarked;
    if (isSignalled && this.surroundings.linesFromTitle(line) > -LINES_AROUND_TITLE.above)
      features.signalledPlace ??= ++this.markedCount;
    const cost = this.surroundings.costOf(line) + (isSignalled ? 0 : LINES_AROUND_TITLE.below);
    if (draft.shown && draft.shown.cost <= cost) return;
    draft.shown = { run, cost };
    draft.node = node;
    if (name !== name.toUpperCase()) draft.name = name;
  }

  private describeRun(features: DraftFeatures, place: number): void {
    const { tree, runs, lines } = this.surroundings.index;
    const { node, line, link, heading, isBold, text } = runs[place]!;
    const own = marksOf(tree).own(node) | (link === NONE ? 0 : marksOf(tree).own(link));
    const neighbours = runs.slice(Math.max(0, place - 3), place + 5);
    this.surroundings.describe(features, node, line);
    Object.assign(features, {
      isLink: link !== NONE,
      linksToTopic: link !== NONE && /categor|\/tags?\/|topics?\/|forums?\/|^#/.test(tree.attribute(link, 'href')!),
      isHeading: heading !== NONE,
      isBold,
      ownAuthor: (own & Mark.author) !== 0,
      ownName: (own & Mark.name) !== 0,
      ownRole: (own & (Mark.role | Mark.title)) !== 0,
      textBeside: text.length - Number(features.length),
      runsInLine: lines[line]!.to - lines[line]!.from,
      besideDate: neighbours.some((run) => run.text.length < 60 && /\b20\d\d\b|\bago\b/.test(run.text)),
      besideReadingTime: neighbours.some((run) => run.text.length < 40 && /\bmin(?:ute)?s?\b/i.test(run.text)),
      beforeJobTitle: isJobTitle(runs[place + 1]?.text.slice(0, 60) ?? ''),
    });
  }
}

export const authorCandidates = (page: Page): Author[] => new AuthorSearch(page).candidates();

/** The likeliest name with those that are listed beside it, in the list's order. */
export function chooseAuthors(candidates: readonly Author[]): Ranked<Author>[] {
  const ranked = rank(authorsModel, candidates);
  const [best] = ranked;
  if (!best || best.probability < LEAST_PROBABILITY) return [];
  const likely = ranked.filter(({ probability }) => probability >= LEAST_FOR_COAUTHOR);
  const lists = [...best.lists.keys()].map((list) =>
    likely.filter(({ lists }) => lists.has(list)).sort((a, b) => a.lists.get(list)! - b.lists.get(list)!),
  );
  return lists.reduce((longest, list) => (list.length > longest.length ? list : longest));
}

export const authorsOf = perPage((page) => chooseAuthors(authorCandidates(page)));
