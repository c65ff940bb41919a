// The places where a page shows a name that may be its author's.
import type { Page } from '../../page/page.js';
import { NONE, type NodeId, type Tree } from '../../page/tree.js';
import type { TextRun } from '../text-index.js';
import { Mark, marksOf } from './marks.js';
import { isGroupName, isPersonName, leadIn, namesIn, type Lead } from './names.js';
import { metadataContextOf, type MetadataContext } from './context.js';

/** Names that are given together. After a mere comma may come an employer or a town as well as a colleague. */
export interface NameList {
  readonly names: string[];
  joint: 'comma' | 'and' | 'markup';
}

export interface Byline {
  readonly name: string;
  /** Its place among the runs of the text index. */
  readonly run: number;
  readonly list: NameList;
  /** What the words before it credit it with. */
  readonly credits?: Lead['credits'];
  /** Whether its markup calls it an author or a user, and whether it links to a person's page. */
  readonly isMarked: boolean;
  readonly isProfile: boolean;
}

export const LINES_AROUND_TITLE = { above: 4, below: 12 };
/** Further from the title, only so many names are taken, and only those that their markup or a "By" points out. */
const MOST_FAR_NAMES = 6;
/** A line with more runs than this is a menu, or lists more authors than anyone wants. */
const MOST_RUNS_IN_LINE = 60;
const LONGEST_RUN = { near: 200, far: 70 };
const PROFILE_LINK =
  /\/(?:authors?|autor(?:e[ns]?)?|auteurs?|by|writers?|contributors?|journalists?|people|staff|team|profiles?|users?|u|members?)[/.]|[?&]author=|\/@[\w.-]+\/?$|memberlist|action=profile/i;
const MAY_LEAD_FAR = /\bby\b|^(?:v[oa]n|p[ao]r|door|text|words)\b|aut(?:h?o|eu)r|[:：]$|^[^\0-\u024f].{0,6}[:：/／]/i;
const WRITTEN_BY = /^(?:written by|about the author)/i;
const MAY_BE_NAME = /^[^\sa-z\d]\S*(?: \S+){0,3}$|^\S+$/;
const JOINER = /^(?:[,;:]|,? ?(&|and|und|et|y|e|og|och))$/i;
const CONJUNCTION = /\s(?:&|and|und|et|y|e|en|og|och|и|ve|with)(?:\s|$)/i;

export const isPointedOut = ({ credits, isMarked, isProfile }: Byline): boolean =>
  credits === 'writing' || isMarked || isProfile;

class BylineSearch {
  readonly found: Byline[] = [];
  private readonly tree: Tree;
  private readonly runs: readonly TextRun[];
  /** What the run before has left open: a "By" or an "and" that awaits its name, and a list that may go on. */
  private lead: Lead | undefined;
  private list: NameList | undefined;
  private isJoined = false;

  constructor(
    private readonly context: MetadataContext,
    private readonly declared: readonly string[],
  ) {
    ({ tree: this.tree, runs: this.runs } = context.index);
  }

  search(): void {
    const { runs, context, found } = this;
    let [farNames, hasByline] = [0, false];
    for (let place = 0; place < runs.length; place++) {
      const { line } = runs[place]!;
      const distance = context.linesFromTitle(line);
      if (place - context.index.lines[line]!.from >= MOST_RUNS_IN_LINE) continue;
      const isNear = distance >= -LINES_AROUND_TITLE.above && distance <= LINES_AROUND_TITLE.below;
      if (distance === 0 || distance < -LINES_AROUND_TITLE.below) continue;
      // A page with a byline by its title has only its comments and teasers to add.
      if (distance > LINES_AROUND_TITLE.below && hasByline) return;
      if (farNames >= MOST_FAR_NAMES && !this.lead && !WRITTEN_BY.test(runs[place]!.text)) continue;
      const before = found.length;
      this.read(place, isNear);
      if (found.length === before) continue;
      const { name, credits } = found[before]!;
      if (isNear) hasByline ||= credits === 'writing' || this.declared.includes(name);
      else if (distance > 0) farNames++;
    }
  }

  private read(place: number, isNear: boolean): void {
    const { lead: handed, list: open, isJoined, runs } = this;
    const run = runs[place]!;
    const { text, link, node } = run;
    this.lead = this.list = undefined;
    this.isJoined = false;
    if (text.length > (isNear ? LONGEST_RUN.near : LONGEST_RUN.far)) return;
    const joiner = handed || open ? JOINER.exec(text) : null;
    if (joiner) {
      [this.lead, this.list, this.isJoined] = [handed, open, open !== undefined];
      if (open && joiner[1]) open.joint = 'and';
      return;
    }
    const own = isNear || MAY_LEAD_FAR.test(text) ? leadIn(text) : undefined;
    if (own && !own.rest) this.lead = own;
    const credits = (own ?? handed)?.credits;
    if (this.lead || !(isNear || credits || isJoined || MAY_BE_NAME.test(text))) return;

    const isMarked = (marksOf(this.tree).near(node) & (Mark.author | Mark.user)) !== 0;
    const isProfile = link !== NONE && this.isProfileLink(link);
    const isOffered =
      isMarked || isProfile || isJoined || credits === 'writing' || (isNear && credits) || this.declared.includes(text);
    if (!isOffered && !isNear) return;
    // A line of details may give the name after the date.
    const detail =
      own?.rest ??
      (isNear && /^[^·•|]*\d/.test(text)
        ? text.split(/[·•|]/).find((part) => /^\s*\p{Lu}\D+$/u.test(part))
        : undefined);
    const names = namesIn(detail ?? text).filter(
      (name) => isOffered || link !== NONE || isPersonName(name) || isGroupName(name),
    );
    if (names.length === 0) return;

    const isTwin = open && !own && isProfile && this.found.at(-1)!.isProfile && this.looksAlike(runs[place - 1]!, run);
    const list: NameList = open && !own && (isJoined || isTwin) ? open : { names: [], joint: 'comma' };
    if (CONJUNCTION.test(text)) list.joint = 'and';
    else if (list === open && link !== NONE && isProfile) list.joint = 'markup';
    list.names.push(...names);
    for (const name of names) this.found.push({ name, run: place, list, credits, isMarked, isProfile });
    this.list = list;
    this.isJoined = /(?:,|&|\band)$/.test(text);
  }

  private isProfileLink(link: NodeId): boolean {
    const { tree } = this;
    return (
      PROFILE_LINK.test(tree.attribute(link, 'href')!) || (tree.attribute(link, 'rel')?.includes('author') ?? false)
    );
  }

  private looksAlike(one: TextRun, other: TextRun): boolean {
    const { tree } = this;
    const [a, b] = [tree.parent[one.node]!, tree.parent[other.node]!];
    return (
      one.link !== other.link &&
      tree.tag[a] === tree.tag[b] &&
      tree.attribute(a, 'class') === tree.attribute(b, 'class')
    );
  }
}

/** `declared` are the names in the page's embedded data, which count wherever they are shown. */
export function bylinesOf(page: Page, declared: readonly string[]): Byline[] {
  const search = new BylineSearch(metadataContextOf(page), declared);
  search.search();
  return search.found;
}
