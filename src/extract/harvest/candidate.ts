// What may be a field's value, and the page that it is sought in.
import { embeddedDataOf, type Entity } from '../../analysis/embedded-data.js';
import type { Features } from '../../analysis/model.js';
import { textIndexOf, type Span, type TextIndex } from '../../analysis/text-index.js';
import type { Page } from '../../page/page.js';
import { Tag } from '../../page/tags.js';
import { textOf } from '../../page/text.js';
import { NONE, type NodeId, type Tree } from '../../page/tree.js';
import { findValues, type FoundValue } from '../../values/find.js';
import { fold, squeezed } from '../../values/fold.js';
import { lazyByKey, remember } from '../../values/lazy.js';
import type { LocaleHints } from '../../values/locale.js';
import type { HarvestRequest, Naming } from './request/request.js';
import type { Target } from './request/targets.js';

/** More likely than not. */
export const LIKELY = 0.5;

/** Candidates from one source repeat each other, while those from different sources confirm each other. */
export type Source =
  | 'label'
  | 'entity'
  | 'meta'
  | 'state'
  | 'markup'
  | 'heading'
  | 'title'
  | 'instance'
  | 'shape'
  | 'sentence'
  | 'address'
  | 'analysis';

/** A text and where it stands. */
export interface Mention {
  readonly text: string;
  readonly node: NodeId;
  /** Absent where a reader does not see it. */
  readonly span?: Span;
  /** Whether it is written for programs, and so in no locale. */
  readonly isMachine?: boolean;
  /** The members of a list. */
  readonly parts?: readonly Mention[];
}

/** Why a text may be a field's value. */
export interface Evidence {
  readonly target: Target;
  readonly rule: string;
  readonly source: Source;
  readonly features?: Features;
  readonly synonym?: string;
  /** In embedded data, the thing that it is said of. */
  readonly entity?: Entity;
  /** A probability that needs no model of harvest's: one from a user's rule, or from the page's analysis. */
  readonly probability?: number;
}

/** What a finder gives, before the text is fitted to the field's type. */
export interface Proposal extends Mention, Evidence {}

export interface Candidate extends Proposal {
  /** Equal for the spellings of one value. */
  readonly key: string;
}

/** Gives all proposals one layout in memory, which makes them several times cheaper than spreading would. */
export function propose(
  { text, node, span, isMachine, parts }: Mention,
  { target, rule, source, features, synonym, entity, probability }: Evidence,
): Proposal {
  return { text, node, span, isMachine, parts, target, rule, source, features, synonym, entity, probability };
}

export function namingFeatures({ origin, place, isLookalike }: Naming): Features {
  return {
    namedWholly: place === 'whole',
    namedAtEnd: place !== 'inside',
    namedByName: origin === 'name',
    namedBySynonym: origin === 'name' || origin === 'synonym',
    namedByHint: origin === 'hint',
    isLookalike,
  };
}

/** One mention that stands for several. */
export function listOf(parts: readonly Mention[]): Mention {
  return { ...parts[0]!, text: parts.map(({ text }) => text).join(', '), parts };
}

/** Country endings that sites anywhere use. */
const GENERIC_ENDINGS = ['ai', 'cc', 'co', 'eu', 'fm', 'gg', 'io', 'ly', 'me', 'nu', 'sh', 'so', 'to', 'tv', 'ws'];
const TITLE_SEPARATOR = / [-–—|:·•»›>~/]+ |\s*\|\s*|(?<=\.\w{2,3}): |[｜_]/;
const DOMAIN_NAME = /^(?:www\.)?[\w-]+\.(?:com|net|org|co\.\w\w)$/i;
const LONGEST_TITLE = 250;

/** The page's language, as the country of its address writes it: Mexico groups digits otherwise than Spain. */
function languageOfSite({ language, url = '' }: Page): string | undefined {
  const ending = /^https?:\/\/[^/?#]+\.([a-z]{2})(?:[:/?#]|$)/.exec(url)?.[1];
  if (!ending || GENERIC_ENDINGS.includes(ending) || /[-_]/.test(language ?? '')) return language;
  const country = new Intl.Locale(`und-${ending}`).maximize();
  return `${language || country.language}-${country.region}`;
}

/** The parts of a title such as "Desk lamp | Lighting | Shop". */
export function titleParts(title: string): string[] {
  return title
    .split(TITLE_SEPARATOR)
    .map((part) => part.trim())
    .filter(Boolean);
}

export function elementsOf(tree: Tree, tag: Tag): NodeId[] {
  return tree.hasHtmlNames ? tree.allWithTag(tag) : [];
}

const withoutDomainEnding = (name: string): string => squeezed(name.replace(/\.[a-z.]{2,6}$/i, ''));

/** A page, and what is sought in it. */
export class PageContext {
  readonly tree: Tree;
  readonly index: TextIndex;
  readonly hints: LocaleHints;
  /** The window's title, and the one that the page gives for sharing. */
  readonly title?: Mention;
  readonly sharedTitle?: Mention;
  readonly foldedTitle: string;
  /** The web addresses that the page goes by, the one it was read from first. */
  readonly addresses: readonly string[];
  /** The amounts of money in a text. Several finders meet the same price, so it is scanned once. */
  readonly amountsIn: (text: string) => readonly FoundValue[];
  private readonly siteNames: readonly string[];
  private readonly entityNumbers = new Map<Entity, number>();

  constructor(
    readonly page: Page,
    readonly request: HarvestRequest,
    locale?: string,
  ) {
    const { tree, url, fetchedAt } = page;
    const { metaTags } = embeddedDataOf(tree);
    const meta = (name: string): string | undefined => metaTags.find((tag) => tag.name === name)?.content;
    this.tree = tree;
    this.index = textIndexOf(tree);
    this.hints = { locale, language: languageOfSite(page), now: fetchedAt ? new Date(fetchedAt) : undefined };
    this.amountsIn = lazyByKey((text) => findValues('money', text, this.hints));
    const node = tree.hasHtmlNames ? tree.firstWithTag(Tag.Title) : NONE;
    if (node !== NONE && tree.tag[tree.parent[node]!] !== Tag.Svg)
      this.title = { node, text: textOf(tree, node).slice(0, LONGEST_TITLE) };
    this.foldedTitle = fold(this.title?.text ?? '');
    const shared = metaTags.find(({ name }) => /^(?:og|twitter|dc)[:.]title$/i.test(name));
    this.sharedTitle = shared && { node: shared.node, text: shared.content.slice(0, LONGEST_TITLE) };
    const canonical = elementsOf(tree, Tag.Link).find((link) => tree.attribute(link, 'rel') === 'canonical');
    this.addresses = [url, canonical && tree.attribute(canonical, 'href'), meta('og:url')].filter(
      (address): address is string => /^https?:\/\//.test(address || ''),
    );
    const host = /\/\/(?:www\.)?([^./]+)/.exec(this.addresses[0] ?? '')?.[1];
    this.siteNames = [meta('og:site_name'), host].flatMap((name) => (name ? withoutDomainEnding(name) : []));
  }

  /** Tells apart the entities of one script. */
  numberOf(entity: Entity): number {
    return remember(this.entityNumbers, entity, () => this.entityNumbers.size);
  }

  isSiteName(text: string): boolean {
    return DOMAIN_NAME.test(text) || (this.siteNames.length > 0 && this.siteNames.includes(withoutDomainEnding(text)));
  }

  mentionAt(span: Span, text = this.index.textOf(span)): Mention {
    return { text, span, node: this.index.nodeOf(span) };
  }

  /** The first lines of a span, each cut to it. */
  linesIn({ from, to }: Span, most: number): Span[] {
    const { lines, runs } = this.index;
    const own: Span[] = [];
    for (let start = from; start < to && own.length < most; start = own.at(-1)!.to)
      own.push({ from: start, to: Math.min(to, lines[runs[start]!.line]!.to) });
    return own;
  }
}
