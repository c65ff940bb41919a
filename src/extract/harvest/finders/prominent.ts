// Finds for what needs no label: the subject's name, the page's article, and the page's own address.
import { addressOf } from '../../../page/address.js';
import { mainContent } from '../../../analysis/content.js';
import { Tag } from '../../../page/tags.js';
import { textOf } from '../../../page/text.js';
import type { NodeId } from '../../../page/tree.js';
import { embeddedDataOf } from '../../../analysis/embedded-data.js';
import { isSiteName, titleNodeOf, titleParts } from '../evidence/prominence.js';
import { Region } from '../evidence/regions.js';
import type { Target } from '../request/targets.js';
import { findOf, sightingAt, type Find, type Search } from './find.js';

const FAMILIES = { heading: 'heading', 'title-echo': 'title', 'markup-name': 'markup' } as const;
const TITLE_WEIGHT = { first: 0.32, later: 0.15 };
const META_TITLE_WEIGHT = { first: 0.45, later: 0.15 };
const ARTICLE_WEIGHT = 0.7;
const PICTURE_WEIGHT = 0.42;
const NARROWEST_PICTURE = 60;
const DECORATION = /^data:|logo|icon|sprite|badge|button|spacer|pixel|\.gif\b/i;
/** A number in an address is as often the page's as the item's, so it mostly confirms other finds. */
const ADDRESS_WEIGHT = 0.34;
const CODE_IN_ADDRESS = /(?<![A-Za-z\d%])(?=[A-Za-z]*\d)[A-Za-z\d]{5,}/g;

function nameFinds(search: Search, target: Target): Find[] {
  const { page, headlines, siteNames } = search;
  const partsOf = (node: NodeId, title: string, rule: string, weights: typeof TITLE_WEIGHT): Find[] =>
    titleParts(title)
      .filter((text) => !isSiteName(text, siteNames))
      .map((text, index) => ({
        text,
        node,
        target,
        rule,
        family: 'title',
        weight: index === 0 ? weights.first : weights.later,
      }));
  const title = titleNodeOf(page.tree);
  const shared = embeddedDataOf(page.tree).metaTags.find(({ name }) => /^(?:og|twitter|dc)[:.]title$/i.test(name));
  return [
    ...headlines.map(({ kind, span, text, strength }): Find =>
      findOf(sightingAt(search, span, text), { target, rule: kind, family: FAMILIES[kind], weight: strength }),
    ),
    ...(title === undefined ? [] : partsOf(title, textOf(page.tree, title), 'title', TITLE_WEIGHT)),
    ...(shared ? partsOf(shared.node, shared.content, 'opengraph', META_TITLE_WEIGHT) : []),
  ];
}

function articleFinds({ page }: Search, target: Target): Find[] {
  const article = mainContent(page.tree, 0);
  const node = Math.max(0, page.tree.tag.indexOf(Tag.Body));
  return article
    ? [{ text: textOf(article, 0), node, target, rule: 'main-content', family: 'heading', weight: ARTICLE_WEIGHT }]
    : [];
}

/** The path and query of each web address that the page goes by. */
export function ownAddresses({ page }: Search): string[] {
  const { tree } = page;
  const addresses = [page.url, embeddedDataOf(tree).metaTags.find(({ name }) => name === 'og:url')?.content];
  for (
    let link = tree.tag.indexOf(Tag.Link);
    link >= 0 && tree.hasHtmlNames;
    link = tree.tag.indexOf(Tag.Link, link + 1)
  ) {
    if (tree.attribute(link, 'rel') === 'canonical') addresses.push(tree.attribute(link, 'href'));
  }
  return addresses.flatMap((address) => /^https?:\/\/[^/]+([^#]*)/.exec(address ?? '')?.[1] ?? []);
}

function addressFinds(search: Search, target: Target): Find[] {
  const code = ownAddresses(search)[0]?.match(CODE_IN_ADDRESS)?.at(-1);
  return code ? [{ text: code, node: 0, target, rule: 'address', family: 'address', weight: ADDRESS_WEIGHT }] : [];
}

/** The pictures of the content, each at the place of the text that it goes with. */
function imageFinds({ page, outline, regions }: Search, target: Target): Find[] {
  const { tree } = page;
  const finds: Find[] = [];
  for (let node = tree.tag.indexOf(Tag.Img); node >= 0; node = tree.tag.indexOf(Tag.Img, node + 1)) {
    let holder = node;
    while (holder > 0 && outline.spanOf(holder).to === outline.spanOf(holder).from) holder = tree.parent[holder]!;
    const { from, to } = outline.spanOf(holder);
    const at = Math.min(outline.spanOf(node).from, to - 1);
    const text = at >= from && regions[at] === Region.Content ? addressOf(page, node) : undefined;
    if (!text || DECORATION.test(text) || parseInt(tree.attribute(node, 'width') ?? '') < NARROWEST_PICTURE) continue;
    finds.push({
      text,
      node,
      span: { from: at, to: at + 1 },
      isMachine: true,
      target,
      rule: 'picture',
      family: 'shape',
      weight: PICTURE_WEIGHT,
    });
  }
  return finds;
}

export function prominentFinds(search: Search): Find[] {
  return search.request.targets.flatMap((target) => {
    if (target.kind === 'name') return nameFinds(search, target);
    if (target.kind === 'article') return articleFinds(search, target);
    if (target.kind === 'image') return imageFinds(search, target);
    return target.kind === 'code' ? addressFinds(search, target) : [];
  });
}
