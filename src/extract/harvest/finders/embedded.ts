// Finds in what a page tells programs: JSON-LD, microdata, RDFa, meta tags and the state of its scripts.
import { textOf } from '../../../page/text.js';
import { fold } from '../../../values/fold.js';
import { embeddedDataOf, textsOf, type Entity, type Statement } from '../../../analysis/embedded-data.js';
import { wordsOfName } from '../../../analysis/markup-names.js';
import { titleNodeOf, titleParts } from '../evidence/prominence.js';
import { stateMembers } from '../evidence/state.js';
import { holdsWords } from '../request/phrases.js';
import type { Target } from '../request/targets.js';
import { findOf, joined, type Find, type Search, type Sighting } from './find.js';

const ENTITY_WEIGHT = { ofType: 0.88, alike: 0.75, loose: 0.5, other: 0.3 };
const LEAST_SHARE_OF_TITLE = 0.5;
const ALIAS = 0.7;
/** A code that only programs see is often the shop's internal one. */
const UNSEEN_CODE = 0.78;
const META_WEIGHT = 0.6;
const STATE_WEIGHT = { besideName: 0.4, elsewhere: 0.25 };
/** Entities that describe the site or a part of a page, and not its subject. */
const INCIDENTAL_TYPE =
  /^(?:Web(?:Site|Page)|WP\w+|\w*(?:Breadcrumb|Navigation)\w*|ListItem|ImageObject|Review|Comment|Rating)$/;
const INCIDENTAL_PROPERTY = /related|similar|accessory|review|comment|publisher|author|seller|brand|variant/;
const META_PREFIX =
  /^(?:og|twitter|product|article|book|video|music|business|place|dc|dcterms|citation|sailthru|parsely) (?:contact data |product )?/;
const DEEPEST_VIA = 3;

/** The statements of a field, made of an entity itself or of one that it leads to. */
function statementsOf(
  entity: Entity,
  target: Target,
  depth = 0,
): { statements: Statement[]; owner: Entity } | undefined {
  const stated = (names: readonly string[]): Statement[] | undefined =>
    names.map((name) => entity.properties.get(name.replaceAll(' ', ''))).find(Boolean);
  const own = stated(target.properties);
  if (own) return { statements: own, owner: entity };
  for (const { entity: value } of depth < DEEPEST_VIA
    ? target.via.flatMap((name) => entity.properties.get(name) ?? [])
    : []) {
    const inner = value && statementsOf(value, target, depth + 1);
    if (inner) return inner;
  }
  const aliased = stated(target.aliases);
  return aliased && { statements: aliased, owner: entity };
}

function sightingOf(
  { outline }: Search,
  entity: Entity,
  target: Target,
): (Sighting & { isAlias: boolean }) | undefined {
  const { statements = [], owner = entity } = statementsOf(entity, target) ?? {};
  const parts = statements.flatMap((statement) => {
    const { node, isMachine } = statement;
    const span = outline.spanOf(node);
    return textsOf(statement)
      .filter(Boolean)
      .map((text): Sighting => ({ text, node, isMachine, span: span.to > span.from ? span : undefined }));
  });
  const first = parts[0];
  if (!first) return undefined;
  const isAlias = !target.properties.some((name) => owner.properties.has(name));
  if (target.field.many || (parts.length > 1 && (target.kind === 'names' || target.term?.instances.length)))
    return { ...joined(parts), isAlias };
  const currency =
    target.field.type === 'money' && first.isMachine ? owner.properties.get('pricecurrency')?.[0] : undefined;
  return { ...first, text: [first.text, ...(currency ? textsOf(currency) : [])].join(' '), isAlias };
}

/** The entities that may be records: those of the request's type, or else those that state several of its fields. */
export function subjectEntities({ page, request }: Search): { entities: Entity[]; weight: number } {
  const all = embeddedDataOf(page.tree).entities.filter(
    ({ owner }) => !owner || !INCIDENTAL_PROPERTY.test(owner.property),
  );
  const ofType = all.filter(({ types }) => types.some((type) => request.types.includes(type)));
  if (ofType.length > 0) return { entities: ofType, weight: ENTITY_WEIGHT.ofType };
  const counts = all.map((entity) =>
    entity.types.length === 0 || entity.types.some((type) => INCIDENTAL_TYPE.test(type))
      ? 0
      : request.targets.filter((target) => statementsOf(entity, target)).length,
  );
  const most = counts.reduce((a, b) => Math.max(a, b), Math.min(2, request.targets.length));
  const type = all[counts.indexOf(most)]?.types[0];
  return {
    entities: all.filter(({ types }, index) => types[0] === type && counts[index]! > 0),
    weight: ENTITY_WEIGHT.alike,
  };
}

/** Whether the window title names this entity, and so makes it the page's subject. */
export function isTitled(search: Search, entity: Entity): boolean {
  const { page, request } = search;
  const name = fold((request.name && sightingOf(search, entity, request.name)?.text) ?? '');
  const node = titleNodeOf(page.tree);
  const parts = node === undefined ? [] : titleParts(textOf(page.tree, node)).map(fold);
  return parts.some((part) => holdsWords(part, name) && name.length >= part.length * LEAST_SHARE_OF_TITLE);
}

export function entityFinds(search: Search, { entities, weight }: ReturnType<typeof subjectEntities>): Find[] {
  const { targets } = search.request;
  const read = (entity: Entity, target: Target, strength: number): Find[] => {
    const sighting = sightingOf(search, entity, target);
    return sighting
      ? [
          findOf(sighting, {
            target,
            entity,
            rule: entity.syntax,
            family: 'entity',
            weight:
              strength * (sighting.isAlias ? ALIAS : 1) * (target.kind === 'code' && !sighting.span ? UNSEEN_CODE : 1),
          }),
        ]
      : [];
  };
  // Pages often leave an offer or a lone property outside the entity that it belongs to.
  const strays = embeddedDataOf(search.page.tree).entities.filter(
    ({ owner, types }) => !owner && (types.length === 0 || types.some((type) => type.endsWith('Offer'))),
  );
  const titled = new Set(entities.length > 1 ? entities.filter((entity) => isTitled(search, entity)) : []);
  const weightOf = (entity: Entity): number => (titled.size === 0 || titled.has(entity) ? weight : ENTITY_WEIGHT.other);
  return targets.flatMap((target) => {
    const finds = entities.flatMap((entity) => read(entity, target, weightOf(entity)));
    return finds.length > 0 || target.kind === 'name'
      ? finds
      : strays.flatMap((entity) => read(entity, target, ENTITY_WEIGHT.loose));
  });
}

export function metaFinds({ page, request }: Search): Find[] {
  return embeddedDataOf(page.tree).metaTags.flatMap(({ node, name, content }) =>
    request
      .namedBy(wordsOfName(name).replace(META_PREFIX, ''))
      .filter(({ isWhole, target }) => isWhole && target.kind !== 'name')
      .map(({ target, strength }): Find => ({
        text: content,
        node,
        isMachine: true,
        target,
        rule: name.includes(':') ? 'opengraph' : 'meta',
        family: 'meta',
        synonym: name,
        weight: META_WEIGHT * strength,
      })),
  );
}

export function stateFinds({ page, request, outline, subject }: Search): Find[] {
  if (!request.statePattern || page.tree.kind !== 'html') return [];
  const name = subject === undefined ? undefined : outline.runs[subject]!.text;
  return stateMembers(page.tree, request.statePattern, name).flatMap(({ node, key, value, isBesideName }) =>
    request
      .namedBy(wordsOfName(key))
      .filter(({ isWhole }) => isWhole)
      .map(({ target, strength }): Find => ({
        text: value,
        node,
        isMachine: true,
        target,
        rule: 'state',
        family: 'state',
        synonym: key,
        weight: strength * (isBesideName ? STATE_WEIGHT.besideName : STATE_WEIGHT.elsewhere),
      })),
  );
}
