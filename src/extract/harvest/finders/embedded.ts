// Values in what a page tells programs: JSON-LD, microdata, RDFa and meta tags, read as schema.org defines them.
import {
  embeddedDataOf,
  propertyTexts,
  textsOf,
  type Entity,
  type Statement,
} from '../../../analysis/embedded-data.js';
import { wordsOfName } from '../../../analysis/markup-names.js';
import type { Features } from '../../../analysis/model.js';
import { isStruck } from '../../../page/text.js';
import type { SchemaField } from '../../../records/schema/schema.js';
import { fold, squeezed } from '../../../values/fold.js';
import { groupBy } from '../../../values/groups.js';
import {
  listOf,
  namingFeatures,
  propose,
  titleParts,
  type Mention,
  type PageContext,
  type Proposal,
} from '../candidate.js';
import { holdsWords } from '../request/phrases.js';
import { namesMembers, repeatedGroupOf, type Target } from '../request/targets.js';
import { singularOf } from '../request/words.js';

/** Entities that describe the site or a part of a page, and not its subject. */
const INCIDENTAL_TYPE =
  /^(?:Web(?:Site|Page)|WP\w+|\w*(?:Breadcrumb|Navigation)\w*|ListItem|ImageObject|Review|Comment|Rating)$/;
const INCIDENTAL_PROPERTY =
  /related|similar|accessory|review|comment|publisher|author|seller|brand|variant|ispartof|isbasedon|mentions/;
/** The values of `priceType` for what is not asked now, and the specifications of other charges. */
const OTHER_PRICE_TYPE = /strikethrough|list|msrp|srp|invoice|minimumadvertised|regular/i;
const OTHER_CHARGE = /^(?:Delivery|Payment)ChargeSpecification$/;
const META_PREFIX =
  /^(?:og|twitter|product|article|book|video|music|business|place|dc|dcterms|citation|sailthru|parsely) (?:contact data |product )?/;
/** The properties of schema.org for groups that requests call otherwise. */
const GROUP_PROPERTIES: Readonly<Record<string, readonly string[]>> = {
  variant: ['hasvariant', 'offers'],
  ticket: ['offers'],
  cast: ['actor'],
  step: ['recipeinstructions'],
  ingredient: ['recipeingredient'],
  question: ['mainentity'],
};
const LEAST_SHARE_OF_TITLE = 0.5;
const DEEPEST_VIA = 3;
const MOST_OFFERS = 12;

const entitiesAt = (entity: Entity, properties: readonly string[]): Entity[] =>
  properties.flatMap((property) => entity.properties.get(property) ?? []).flatMap((each) => each.entity ?? []);

/** Whether an offer or a specification states a price that a plain buyer does not pay for the thing. */
function isOtherPrice(entity: Entity): boolean {
  return (
    entity.types.some((type) => OTHER_CHARGE.test(type)) ||
    entity.properties.has('validformembertier') ||
    propertyTexts(entity, 'pricetype').some((type) => OTHER_PRICE_TYPE.test(type))
  );
}

/** Of several offers or variants, those that the page's address names, by their own address or by their code. */
function addressedAmong({ page }: PageContext, entities: readonly Entity[]): Entity[] {
  const own = entities.length > 1 ? URL.parse(page.url ?? '') : null;
  if (!own) return [];
  const words = new Set([...own.searchParams.values(), own.hash.slice(1), ...own.pathname.split('/')]);
  const isAt = (address: string): boolean => {
    const other = URL.parse(address, own.href);
    if (!other || other.pathname !== own.pathname || (other.hash && own.hash && other.hash !== own.hash)) return false;
    return [...other.searchParams].every(([key, value]) => own.searchParams.get(key) === value);
  };
  const withOffers = (entity: Entity, property: string): string[] =>
    [entity, ...entitiesAt(entity, ['offers'])].flatMap((each) => propertyTexts(each, property));
  const tests = [
    (entity: Entity) => withOffers(entity, 'url').some((address) => /[?#]/.test(address) && isAt(address)),
    (entity: Entity) => withOffers(entity, 'sku').some((code) => words.has(code)),
    (entity: Entity) => withOffers(entity, 'url').some(isAt),
  ];
  return tests.map((test) => entities.filter(test)).find(({ length }) => length > 0 && length < entities.length) ?? [];
}

interface Stated {
  readonly statements: readonly Statement[];
  readonly owner: Entity;
  readonly features: Features;
}

/** The statements of a field, made of an entity itself or of those that it leads to. */
function statedOf(context: PageContext, entity: Entity, target: Target, seen = new Set<Entity>(), depth = 0): Stated[] {
  if (seen.has(entity) || isOtherPrice(entity)) return [];
  seen.add(entity);
  const stated = (names: readonly string[], features: Features): Stated[] => {
    const statements = names.map((name) => entity.properties.get(name.replaceAll(' ', ''))).find(Boolean);
    return statements ? [{ statements, owner: entity, features }] : [];
  };
  const own = stated(target.properties, {});
  if (target.kind === 'name' && own.length > 0) return own;
  const linked = depth < DEEPEST_VIA ? entitiesAt(entity, ['hasvariant', ...target.via]) : [];
  const addressed = addressedAmong(context, linked);
  const within = (some: readonly Entity[]): Stated[] =>
    some.slice(0, MOST_OFFERS).flatMap((inner) => statedOf(context, inner, target, seen, depth + 1));
  const ofAddressed = within(addressed).map((each) => ({ ...each, features: { ...each.features, isAddressed: true } }));
  if (ofAddressed.length > 0) return ofAddressed;
  const found = own.length > 0 ? own : within(linked);
  // A price for a kilogram stands beside that of the packet.
  const forWhole = found.filter(({ owner }) => !owner.properties.has('referencequantity'));
  return forWhole.length > 0 ? forWhole : found.length > 0 ? found : stated(target.aliases, { isAlias: true });
}

function mentionsOf({ index, tree }: PageContext, { statements, owner }: Stated, target: Target): Mention[] {
  const { field, kind } = target;
  const parts = statements.flatMap((statement): Mention[] => {
    const { node, isMachine, entity } = statement;
    const span = index.hasText(node) ? index.spanOf(node) : undefined;
    if (kind === 'money' && (span ? index.runs[span.from]!.isStruck : isStruck(tree, tree.parent[node]!))) return [];
    const keepsLines = !entity && (field.many || kind === 'article');
    const lines = keepsLines && span && !isMachine && statements.length === 1 ? index.textOf(span, '\n') : undefined;
    return (keepsLines ? [lines ?? statement.text] : textsOf(statement))
      .filter(Boolean)
      .map((text) => ({ text, node, isMachine, span }));
  });
  if (parts.length > 1 && (field.many || kind === 'names' || target.term?.instances.length)) return [listOf(parts)];
  const currency = field.type === 'money' ? propertyTexts(owner, 'pricecurrency')[0] : undefined;
  return parts
    .slice(0, 1)
    .map((part) => (currency && part.isMachine ? { ...part, text: `${part.text} ${currency}` } : part));
}

/** The entities that may be records: those of the request's type, or else those that state several of its fields. */
export function subjectEntities(context: PageContext): { entities: Entity[]; areOfType: boolean } {
  const { tree, request } = context;
  const all = embeddedDataOf(tree).entities.filter(({ owner }) => !owner || !INCIDENTAL_PROPERTY.test(owner.property));
  const ofType = all.filter(({ types }) => types.some((type) => request.types.includes(type.toLowerCase())));
  if (ofType.length > 0) return { entities: ofType, areOfType: true };
  const states = (entity: Entity, target: Target): boolean =>
    repeatedGroupOf(target)
      ? membersOf(entity, repeatedGroupOf(target)!).length > 0
      : statedOf(context, entity, target).length > 0;
  const counts = all.map((entity) =>
    entity.types.length === 0 || entity.types.some((type) => INCIDENTAL_TYPE.test(type))
      ? 0
      : request.targets.filter((target) => states(entity, target)).length,
  );
  const most = counts.reduce((a, b) => Math.max(a, b), Math.min(2, request.targets.length));
  const type = all[counts.indexOf(most)]?.types[0];
  return { entities: all.filter(({ types }, index) => types[0] === type && counts[index]! > 0), areOfType: false };
}

/** Whether the window title names this entity, and so makes it the page's subject. */
export function isTitled({ title }: PageContext, entity: Entity): boolean {
  const name = fold(['name', 'headline', 'title'].flatMap((property) => propertyTexts(entity, property))[0] ?? '');
  const parts = titleParts(title?.text ?? '').map(fold);
  return parts.some((part) => holdsWords(part, name) && name.length >= part.length * LEAST_SHARE_OF_TITLE);
}

function proposeStated(context: PageContext, entity: Entity, target: Target, features: Features): Proposal[] {
  const all = statedOf(context, entity, target);
  return all.flatMap((stated) =>
    mentionsOf(context, stated, target).map((mention) =>
      propose(mention, {
        target,
        entity,
        rule: entity.syntax,
        source: 'entity',
        features: { ...features, ...stated.features },
      }),
    ),
  );
}

/** The entities that are the members of a repeated group. */
export function membersOf(entity: Entity, group: SchemaField): Entity[] {
  const name = singularOf(squeezed(group.name));
  const properties = [
    squeezed(group.name),
    name,
    ...(Object.hasOwn(GROUP_PROPERTIES, name) ? GROUP_PROPERTIES[name]! : []),
  ];
  const members = properties.map((property) => entitiesAt(entity, [property])).find(({ length }) => length) ?? [];
  // An aggregate offer or a section of steps is only a wrapper.
  return members.flatMap((member) => {
    const inner = entitiesAt(member, member.types.includes('AggregateOffer') ? ['offers'] : ['itemlistelement']);
    return inner.length > 0 ? inner : member;
  });
}

/** What a member of a repeated group states of the group's fields. */
export function proposeOfMember(context: PageContext, member: Entity, targets: readonly Target[]): Proposal[] {
  return targets.flatMap((target) => {
    const named = namesMembers(target) ? { ...target, properties: [...target.properties, 'name'] } : target;
    return proposeStated(context, member, named, { isOfType: true }).map((each) => ({ ...each, target }));
  });
}

export function proposeEmbedded(context: PageContext, subjects: ReturnType<typeof subjectEntities>): Proposal[] {
  const { entities, areOfType } = subjects;
  // Pages often leave an offer or a lone property outside the entity that it belongs to.
  const strays = embeddedDataOf(context.tree).entities.filter(
    ({ owner, types }) => !owner && (types.length === 0 || types.some((type) => type.endsWith('Offer'))),
  );
  const addressed = addressedAmong(context, entities);
  const own = new Set(addressed.length > 0 ? addressed : entities.filter((entity) => isTitled(context, entity)));
  const featuresOf = (entity: Entity): Features => ({
    isOfType: areOfType,
    isTitled: own.has(entity),
    isAddressed: addressed.includes(entity),
    isOfOtherThing: own.size > 0 && !own.has(entity),
  });
  return context.request.targets.flatMap((target) => {
    if (repeatedGroupOf(target)) return [];
    const proposals = entities.flatMap((entity) => proposeStated(context, entity, target, featuresOf(entity)));
    return proposals.length > 0 || target.kind === 'name'
      ? proposals
      : strays.flatMap((entity) => proposeStated(context, entity, target, { isStray: true }));
  });
}

export function proposeMeta({ tree, request }: PageContext): Proposal[] {
  return [...groupBy(embeddedDataOf(tree).metaTags, ({ name }) => name)].flatMap(([name, tags]) =>
    request
      .namedBy(wordsOfName(name).replace(META_PREFIX, ''))
      .filter(({ place, target }) => place === 'whole' && target.kind !== 'name')
      .flatMap((naming) => {
        const { target } = naming;
        const parts = tags.map(({ node, content }) => ({ text: content, node, isMachine: true }));
        const rule = name.includes(':') ? 'opengraph' : 'meta';
        return (parts.length > 1 && (target.field.many || target.kind === 'names') ? [listOf(parts)] : parts).map(
          (mention) =>
            propose(mention, { target, rule, source: 'meta', synonym: name, features: namingFeatures(naming) }),
        );
      }),
  );
}
