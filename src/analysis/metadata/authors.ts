// Who wrote a page: the names that it declares or shows, each judged by all that speaks for it.
import weights from '../../../data/models/authors.json' with { type: 'json' };
import type { Page } from '../../page/page.js';
import { NONE, type NodeId } from '../../page/tree.js';
import { squeezed } from '../../values/fold.js';
import { count, perPage, rank, type Candidate, type DraftFeatures, type Ranked } from '../choice.js';
import { propertyTexts, textsOf } from '../embedded-data.js';
import { Model } from '../model.js';
import { bylinesOf, isPointedOut, LINES_AROUND_TITLE, type Byline, type NameList } from './bylines.js';
import { declaredOf } from './declared.js';
import { Mark, marksOf } from './marks.js';
import { declaredNames, isGroupName, isJobTitle, isPersonName, leadIn, withoutHonorific } from './names.js';
import { isList, leastProbabilityFor, metadataContextOf, type MetadataContext } from './context.js';

export interface Author extends Candidate {
  readonly name: string;
  readonly node: NodeId;
  /** The lists of names that it is in. */
  readonly lists: ReadonlySet<NameList>;
}

interface Draft extends Author {
  name: string;
  node: NodeId;
  readonly lists: Set<NameList>;
  readonly features: DraftFeatures;
  /** The run that shows it best. */
  shown?: { readonly run: number; readonly cost: number };
}

export const authorsModel = new Model('authors', weights);

const AUTHOR_TAG = /^(?!twitter|fediverse)(?:.*[.:_-])?(?:authors?|creator|byl|byline)(?:_name)?$/;
const MOST_NAMES = 100;
/** Teasers and comments declare authors too. The first few are enough to show that. */
const MOST_OTHER_ENTITIES = 3;

const keyOf = (name: string): string => squeezed(withoutHonorific(name));

class AuthorSearch {
  private readonly drafts = new Map<string, Draft>();
  private readonly context: MetadataContext;
  private pointedOut = 0;

  constructor(private readonly page: Page) {
    this.context = metadataContextOf(page);
  }

  candidates(): Author[] {
    this.addDeclared();
    const declared = [...this.drafts.values()].map(({ name }) => name);
    for (const byline of bylinesOf(this.page, declared)) this.addShown(byline);
    const drafts = [...this.drafts.values()];
    const keys = [...this.drafts.keys()];
    const siteNames = declaredOf(this.page.tree).siteKeys;
    const some = (name: string, other = name): number =>
      drafts.filter(({ features }) => features[name] && features[other]).length;
    const ofPage = {
      declaredNames: declared.length,
      declaredAndShown: some('sources', 'showings'),
      declaredPersons: some('sources', 'isPersonName'),
      creditedNames: some('credited with writing'),
      pointedOutNames: this.pointedOut,
    };
    for (const [place, { name, features, shown, lists }] of drafts.entries()) {
      const key = keys[place]!;
      Object.assign(features, this.context.features, ofPage, {
        words: name.split(' ').length,
        length: name.length,
        isGroupName: isGroupName(name),
        isJobTitle: isJobTitle(name),
        isLowerCase: name === name.toLowerCase(),
        hasDigitOrSign: /[\d_@]/.test(name),
        isSiteName: siteNames.includes(key),
        holdsSiteName: siteNames.some((site) => site.length > 2 && (key.includes(site) || site.includes(key))),
        isPartOfName: keys.some(
          (other, at) => at !== place && other.includes(key) && drafts[at]!.features.isPersonName,
        ),
        holdsDeclaredName: keys.some((other, at) => at !== place && at < declared.length && key.includes(other)),
        listSize: Math.max(...[...lists].map(({ names }) => names.length)),
        placeInList: Math.min(...[...lists].map(({ names }) => Math.max(0, names.indexOf(name)))),
      });
      if (shown) this.describeRun(features, shown.run);
    }
    return drafts;
  }

  private draftOf(name: string, node: NodeId, list: NameList): Draft | undefined {
    const key = keyOf(name);
    if (!this.drafts.has(key) && key && this.drafts.size < MOST_NAMES)
      this.drafts.set(key, { name, node, lists: new Set(), features: { isPersonName: isPersonName(name) } });
    const draft = this.drafts.get(key);
    draft?.lists.add(list);
    return draft;
  }

  /** Adds the values of one tag or property. Gives the features of the names in each. */
  private declare(source: string, values: readonly { text: string; node: NodeId }[]): DraftFeatures[][] {
    const joint = values.length > 1 ? 'markup' : /\s(?:and|&)\s/.test(values[0]!.text) ? 'and' : 'comma';
    const list: NameList = { names: [], joint };
    return values.slice(0, MOST_NAMES).map(({ text, node }) =>
      declaredNames(text).flatMap((name) => {
        list.names.push(name);
        const features = this.draftOf(name, node, list)?.features;
        if (features && count(features, source) === 1) count(features, 'sources');
        return features ? [features] : [];
      }),
    );
  }

  private addDeclared(): void {
    const declared = declaredOf(this.page.tree);
    for (const [name, tags] of declared.metaTags) {
      const isLabelled = name.startsWith('twitter:data') && leadIn(declared.meta(name.replace('data', 'label')) ?? '');
      if (!isLabelled && !AUTHOR_TAG.test(name)) continue;
      const source = isLabelled
        ? 'social'
        : name === 'author'
          ? name
          : name.startsWith('citation')
            ? 'citation'
            : 'other';
      this.declare(
        `${source} tag`,
        tags.map(({ content, node }) => ({ text: content, node })),
      );
    }
    let others = 0;
    for (const entity of declared.entities) {
      const statements = entity.properties.get('author') ?? entity.properties.get('creator');
      const role = statements && declared.roleOf(entity);
      if (!statements?.length || (role === 'other' && ++others > MOST_OTHER_ENTITIES)) continue;
      // Properties outside any scope may each belong to another teaser.
      const values = statements.slice(0, entity.node === 0 ? 1 : undefined).map((statement) => ({
        text: (statement.entity && propertyTexts(statement.entity, 'name')[0]) ?? textsOf(statement)[0] ?? '',
        node: statement.node,
      }));
      for (const [place, named] of this.declare(`of ${role}`, values).entries()) {
        for (const features of named) {
          features.isOrganization ||=
            statements[place]!.entity?.types.some((type) => type.endsWith('Organization')) ?? false;
          features.ofFirstWork ||= entity === declared.works[0];
        }
      }
    }
  }

  private addShown(byline: Byline): void {
    const { name, run, credits } = byline;
    const { node, line } = this.context.index.runs[run]!;
    const draft = this.draftOf(name, node, byline.list);
    if (!draft) return;
    const { features } = draft;
    count(features, 'showings');
    if (credits) count(features, `credited with ${credits}`);
    if (byline.isProfile) count(features, 'profileLinks');
    if (byline.isMarked) count(features, 'markedShowings');
    if (isPointedOut(byline) && this.context.linesFromTitle(line) >= -LINES_AROUND_TITLE.above)
      features.pointedOutPlace ??= ++this.pointedOut;
    const cost = this.context.costOf(line) + (isPointedOut(byline) ? 0 : LINES_AROUND_TITLE.below);
    if (draft.shown && draft.shown.cost <= cost) return;
    draft.shown = { run, cost };
    draft.node = node;
    // Capitals are the style of the page, not the spelling of the name.
    if (name !== name.toUpperCase()) draft.name = name;
  }

  private describeRun(features: DraftFeatures, place: number): void {
    const { tree, runs, lines } = this.context.index;
    const { node, line, link, heading, isBold, text } = runs[place]!;
    const own = marksOf(tree).own(node) | (link === NONE ? 0 : marksOf(tree).own(link));
    const neighbours = runs.slice(Math.max(0, place - 3), place + 5).filter((run) => run.text.length < 60);
    this.context.describe(features, node, line);
    features.isLink = link !== NONE;
    features.linksToTopic =
      link !== NONE && /categor|\/tags?\/|topics?\/|forums?\/|^#/.test(tree.attribute(link, 'href')!);
    features.isHeading = heading !== NONE;
    features.isBold = isBold;
    features.ownAuthor = (own & Mark.author) !== 0;
    features.ownName = (own & Mark.name) !== 0;
    features.ownRole = (own & (Mark.role | Mark.title)) !== 0;
    features.textBeside = text.length - Number(features.length);
    features.runsInLine = lines[line]!.to - lines[line]!.from;
    features.besideDate = neighbours.some((run) => /\b20\d\d\b|\bago\b/.test(run.text));
    features.besideReadingTime = neighbours.some((run) => /\bmin(?:ute)?s?\b/i.test(run.text));
    features.beforeJobTitle = isJobTitle(runs[place + 1]?.text.slice(0, 60) ?? '');
  }
}

export const authorCandidates = (page: Page): Author[] => new AuthorSearch(page).candidates();

/** Such as a reviewer or a photographer. */
const didOtherWork = ({ features }: Author): boolean =>
  Boolean(features['credited with other'] && !features['credited with writing']);

/** Whether the page declares it as its own author, and not only as that of a teaser or a review. */
const isDeclared = ({ features }: Author): boolean => Number(features.sources ?? 0) > (features['of other'] ? 1 : 0);

const isLikely = (author: Ranked<Author>, isOnList = false): boolean =>
  author.probability >= leastProbabilityFor(author.features, isDeclared(author), isOnList);

/** Whether a name that is listed beside an author's is an author's too. */
function isCoauthor(author: Ranked<Author>, { names, joint }: NameList): boolean {
  const { features, probability } = author;
  if (didOtherWork(author)) return false;
  if (joint === 'comma' && names.length === 2) return probability > 0.5;
  return Boolean(features.isPersonName && !features.isSiteName) || isLikely(author);
}

/** The likeliest name with those that are listed beside it, in the list's order. */
export function chooseAuthors(candidates: readonly Author[], isOnList: boolean): Ranked<Author>[] {
  const ranked = rank(authorsModel, candidates);
  const best = ranked.find((author) => isLikely(author, isOnList) && (isDeclared(author) || !didOtherWork(author)));
  if (!best) return [];
  const lists = [...best.lists].map((list) => {
    const members = new Map(
      ranked.filter(({ lists }) => lists.has(list)).map((author) => [keyOf(author.name), author]),
    );
    const inOrder = new Set(list.names.flatMap((name) => members.get(keyOf(name)) ?? []));
    return [...inOrder].filter((author) => author === best || isCoauthor(author, list));
  });
  return lists.reduce((longest, list) => (list.length > longest.length ? list : longest), [best]);
}

export const authorsOf = perPage((page) => chooseAuthors(authorCandidates(page), isList(page)));
