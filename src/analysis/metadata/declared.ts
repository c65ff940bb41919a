// What a page tells programs about itself, as far as it bears on its title, authors and date.
import { Tag } from '../../page/tags.js';
import { perTree, type Tree } from '../../page/tree.js';
import { squeezed } from '../../values/fold.js';
import { remember } from '../../values/lazy.js';
import { embeddedDataOf, propertyTexts, type Entity, type MetaTag } from '../embedded-data.js';

const WORK_TYPE = /Article|Posting|^(?:Report|Recipe|Review|Question|HowTo|CreativeWork|Thesis|PodcastEpisode)$/;
const PAGE_TYPE = /Page$/;
const SITE_TYPE = /Organization$|^WebSite$/;
const LEADS_TO_SUBJECT = /^(?:@graph|mainentity|mainentityofpage)$/;
const SITE_NAME_TAGS = ['og:site_name', 'application-name', 'apple-mobile-web-app-title', 'publisher'];
const MOST_SITE_NAMES = 4;

/** How an entity stands to the page: it is the page's own article or post, the page as such, or something else. */
export type Role = 'work' | 'page' | 'other';

export class Declared {
  /** By their names, in lower case. */
  readonly metaTags = new Map<string, MetaTag[]>();
  readonly entities: readonly Entity[];
  /** The articles, posts and the like that are not part of another entity. A list may have many. */
  readonly works: readonly Entity[];
  /** The site's names and its host, squeezed. */
  readonly siteKeys: readonly string[];
  /** The address that the page gives for itself. */
  readonly address: URL | undefined;
  readonly ogType: string;

  constructor(tree: Tree) {
    const { entities, metaTags } = embeddedDataOf(tree);
    this.entities = entities;
    for (const tag of tree.kind === 'pdf' ? documentInfoOf(tree) : metaTags)
      remember(this.metaTags, tag.name.toLowerCase(), () => []).push(tag);
    this.works = entities.filter((entity) => isOutermost(entity) && hasType(entity, WORK_TYPE));
    this.address = URL.parse(canonicalLinkOf(tree) ?? this.meta('og:url') ?? '') ?? undefined;
    const host = this.address?.hostname.replace(/^www\./, '') ?? '';
    const siteNames = new Set([
      ...SITE_NAME_TAGS.flatMap((name) => this.meta(name) ?? []),
      ...entities
        .filter((entity) => hasType(entity, SITE_TYPE) && entity.owner?.property !== 'author')
        .slice(0, MOST_SITE_NAMES)
        .flatMap((entity) => propertyTexts(entity, 'name')),
      host,
      ...host
        .split('.')
        .slice(0, -1)
        .filter((label) => label.length > 3),
    ]);
    this.siteKeys = [...siteNames].map(squeezed).filter(Boolean);
    this.ogType = this.meta('og:type')?.toLowerCase() ?? '';
  }

  meta(name: string): string | undefined {
    return this.metaTags.get(name)?.[0]!.content;
  }

  roleOf(entity: Entity): Role {
    const [first] = this.works;
    // Several plug-ins may each describe the one article, whereas a list or a thread marks up many.
    const isOwn = entity === first || (this.works.length <= 4 && this.works.includes(entity));
    if (isOwn) return 'work';
    return entity.node === 0 || (isOutermost(entity) && hasType(entity, PAGE_TYPE)) ? 'page' : 'other';
  }
}

const hasType = ({ types }: Entity, pattern: RegExp): boolean => types.some((type) => pattern.test(type));

const isOutermost = ({ owner }: Entity): boolean => !owner || LEADS_TO_SUBJECT.test(owner.property);

/** A PDF's tree starts with meta elements for what the document says of itself. */
function documentInfoOf(tree: Tree): MetaTag[] {
  const tags: MetaTag[] = [];
  for (let node = tree.firstWithTag(Tag.Meta); tree.tag[node] === Tag.Meta; node++)
    tags.push({ node, name: tree.attribute(node, 'name') ?? '', content: tree.attribute(node, 'content') ?? '' });
  return tags;
}

/** The `href` of the page's `<link rel=canonical>`. */
export function canonicalLinkOf(tree: Tree): string | undefined {
  for (const link of tree.allWithTag(Tag.Link)) {
    if (tree.attribute(link, 'rel')?.toLowerCase() === 'canonical') return tree.attribute(link, 'href')?.trim();
  }
  return undefined;
}

export const declaredOf = perTree((tree) => new Declared(tree));
