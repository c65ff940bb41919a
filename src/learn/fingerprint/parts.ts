// The parts of a wrapper that can break, and what each finds on a page.
import type { ElogExtractor } from '../../extract/elog/compile.js';
import { hostOf, type Fact, type Instance } from '../../extract/elog/instance-base.js';
import { compareRegions } from '../../extract/elog/matching/order.js';
import type { Region as Match } from '../../extract/elog/matching/region.js';
import { applyChoices } from '../../extract/elog/output/items.js';
import { fetches, type Pattern } from '../../extract/elog/program/patterns.js';
import { addressIn } from '../../extract/elog/rules/requests.js';
import type { ExtractOptions } from '../../extract/extractor.js';
import { isContinuation } from '../../fetch/request.js';
import type { Page } from '../../page/page.js';
import { remember } from '../../values/lazy.js';
import { viewOf, type PageRegion } from '../view.js';

export interface Part {
  readonly pattern: Pattern;
  /** A group, such as the record, has no value but holds fields. `next` is the link to a further page. */
  readonly kind: 'group' | 'field' | 'next';
  /** What it is sought in: the nearest visible pattern above it, or else its page. */
  readonly holder: Pattern;
  /** `document`, or the pattern that loads the linked page on which it stands. */
  readonly page: Pattern;
  readonly isAddress: boolean;
}

export interface Find extends PageRegion {
  readonly value: string;
  /** The attribute that the value is read from. */
  readonly attribute?: string;
  /** Whether the value stands in JSON inside the node. */
  readonly isEmbedded?: boolean;
  /** The number of the rule that found it. */
  readonly rule?: number;
}

/** What a part finds in one record or page. */
export interface Finding {
  readonly holder: PageRegion;
  readonly finds: readonly Find[];
}

const followsAddress = (request: object = {}): boolean => !('url' in request) && !isContinuation(request);
export const findsOf = (findings: readonly Finding[]): Find[] => findings.flatMap(({ finds }) => finds);

const isPage = ({ rules }: Pattern): boolean => rules.length > 0 && rules.every(fetches);

const knownParts = new WeakMap<ElogExtractor, Part[]>();

/** Holders come before what they hold. One wrapper always gives the same objects, so they can serve as keys. */
export function partsOf(extractor: ElogExtractor): readonly Part[] {
  if (!knownParts.has(extractor)) knownParts.set(extractor, listParts(extractor));
  return knownParts.get(extractor)!;
}

function listParts({ patterns, shape }: ElogExtractor): Part[] {
  const { document } = patterns;
  const links = patterns.all.flatMap(({ rules }) =>
    rules.filter(({ extraction }) => extraction?.kind === 'getDocument' && followsAddress(extraction.request)),
  );
  const parts: Part[] = [];
  const seen = new Set([document]);

  function visit(parent: Pattern, holder: Pattern, page: Pattern): void {
    for (const pattern of parent.children) {
      if (seen.has(pattern)) continue;
      seen.add(pattern);
      if (isPage(pattern)) {
        visit(pattern, pattern, pattern);
        continue;
      }
      const leadsTo = links.find((rule) => rule.parent.pattern.text === pattern.name)?.head.pattern.text;
      const isValued = shape.valued.has(pattern) || (pattern.hidden && leadsTo !== undefined);
      const leadsOn =
        (leadsTo === document.name || (leadsTo === page.name && holder === page)) && pattern.options.count !== 'many';
      const kind = pattern.hidden && leadsOn ? 'next' : isValued ? 'field' : 'group';
      const { type } = pattern.options;
      const isAddress = type === 'url' || type === 'file' || (pattern.hidden && leadsTo !== undefined);
      if (isValued || !pattern.hidden) parts.push({ pattern, kind, holder, page, isAddress });
      visit(pattern, pattern.hidden ? holder : pattern, page);
    }
  }

  visit(document, document, document);
  return parts;
}

function regionOf(match: Match): PageRegion {
  const { scope, first, last, kind } = hostOf(match);
  return { view: viewOf(scope.page), first, last, isRun: kind === 'run' || undefined };
}

function findOf({ instance: { region: match }, rule }: Fact, { isAddress }: Part): Find {
  const value = (isAddress ? addressIn(match) : match.text) ?? '';
  const attribute = match.part.startsWith('@') ? match.part.slice(1) : undefined;
  // A spread object takes several times the memory of one that is written out, and a page may have a million finds.
  const { view, first, last, isRun } = regionOf(match);
  return { view, first, last, isRun, value, attribute, isEmbedded: match.scope.host !== undefined || undefined, rule };
}

function factsUnder(holder: Instance, pattern: Pattern): Fact[] {
  const facts: Fact[] = [];
  const passed = new Set([holder]);
  for (const { children } of passed) {
    for (const fact of children) {
      if (fact.instance.pattern === pattern) facts.push(fact);
      else if (fact.instance.pattern.hidden) passed.add(fact.instance);
    }
  }
  facts.sort((a, b) => compareRegions(a.instance.region, b.instance.region));
  return applyChoices(facts, ({ rule }) => ({ pattern, rule }));
}

function findsUnder(holder: Instance, part: Part): Find[] {
  const finds = factsUnder(holder, part.pattern).map((fact) => findOf(fact, part));
  const isKept = ({ value }: Find): boolean => value !== '' || part.kind === 'group';
  // `filter` makes room for seventeen.
  return finds.every(isKept) ? finds : finds.filter(isKept);
}

/** Whether a part is, holds or stands beside a link from a linked page to others of its kind that are not its next. */
function leadsToParts(part: Part, parts: readonly Part[]): boolean {
  const { pattern, holder, page } = part;
  const links = parts.filter((link) => link.kind === 'field' && page.id > 0 && link.pattern.children.has(page));
  return links.some((link) => link === part || (link.holder !== page && [pattern, holder].includes(link.holder)));
}

/** The findings of each of these parts, which all stand on one kind of page. */
export function findingsOn(
  extractor: ElogExtractor,
  parts: readonly Part[],
  page: Page,
  params?: ExtractOptions['params'],
): Map<Part, Finding[]> {
  const { base } = extractor.instancesOn(page, { pattern: parts[0]?.page.name, params });
  // The parts of one holder share its region.
  const regions = new Map<Instance, PageRegion>();
  const findingsOf = (part: Part): Finding[] =>
    base.relations[part.holder.id]!.instances.filter(({ region }) => region.kind !== 'link')
      .sort((a, b) => compareRegions(a.region, b.region))
      .map((holder) => ({
        holder: remember(regions, holder, () => regionOf(holder.region)),
        finds: findsUnder(holder, part),
      }));
  // A department has either parts or records, and is not faulted for lacking the other.
  const all = new Map(parts.map((part) => [part, findingsOf(part)]));
  const findNothing = (some: readonly Part[]): boolean =>
    some.every((part) => all.get(part)!.every(({ finds }) => finds.length === 0));
  const toParts = parts.filter((part) => leadsToParts(part, parts));
  const others = parts.filter((part) => !toParts.includes(part) && part.kind !== 'next');
  for (const part of findNothing(toParts) ? toParts : findNothing(others) ? others : []) all.set(part, []);
  return all;
}
