// What a page says of itself to programs: JSON-LD, microdata, RDFa and meta tags, as one graph of entities.
import { decodeHTMLStrict } from 'entities/decode';
import { cellOf } from '../page/cell.js';
import { embeddedJson } from '../page/json/embedded.js';
import { Tag } from '../page/tags.js';
import { collapse } from '../page/text.js';
import { NONE, perTree, type NodeId, type Tree } from '../page/tree.js';

export type Syntax = 'json-ld' | 'microdata' | 'rdfa';

/** One value of a property: another entity, or a text. */
export class Statement {
  private known: string | undefined;

  constructor(
    /** The element that makes it: for JSON-LD, the script. */
    readonly node: NodeId,
    /** Whether it is written for programs, and not as the reader sees it. */
    readonly isMachine: boolean,
    private readonly read: () => string,
    public entity?: Entity,
  ) {}

  /** Its own text, with the line breaks that a string has. For an entity, that is what its element shows. */
  get text(): string {
    return (this.known ??= this.read());
  }
}

export interface Entity {
  readonly syntax: Syntax;
  readonly node: NodeId;
  /** Its `@id`, `itemid`, `resource` or `about`. */
  id?: string;
  /** Types and properties go by their local names; those of properties are in lower case. */
  readonly types: string[];
  readonly properties: Map<string, Statement[]>;
  /** The entity and property whose value it is. */
  owner?: { readonly entity: Entity; readonly property: string };
}

export interface MetaTag {
  readonly node: NodeId;
  /** Its `property` or `name`, as written. */
  readonly name: string;
  readonly content: string;
}

export interface EmbeddedData {
  /** Nested ones too. Properties outside any scope are common, and form an entity with no type at node 0. */
  readonly entities: readonly Entity[];
  readonly metaTags: readonly MetaTag[];
}

/** The attribute that holds a property's value, by element: HTML, "Microdata", section "Values". */
const VALUE_ATTRIBUTES = new Map(
  Object.entries({
    src: 'audio embed iframe img source track video',
    href: 'a area link',
    data: 'object',
    value: 'data meter',
    datetime: 'time',
  }).flatMap(([attribute, names]) => names.split(' ').map((name) => [name, attribute] as const)),
);
/** Sites put `name` or `author` on a link and mean its text, so only these take the address. */
const TAKES_ADDRESS = /url|sameas|image|logo|photo|availability|condition|status|mode$|mainentityofpage|^item$/i;
/** JSON-LD keywords whose members belong to what stands around them. */
const CONTAINERS = new Set(['@list', '@set']);
const BLOCK_TAG = /<\/?(?:p|br|div|li|[uo]l|h[1-6]|tr|td|table|tbody)\b[^<>]*>/gi;
const INLINE_TAG = /<\/?(?:a|b|i|u|em|span|strong|font|sup|sub|img)\b[^<>]*>/gi;

const localName = (name: string): string => name.replace(/\/$/, '').replace(/^.*[/#:]/, '');
const namesIn = (attribute = ''): string[] => attribute.split(/\s+/).filter(Boolean).map(localName);
const newEntity = (syntax: Syntax, node: NodeId, types: string[] = [], id?: string): Entity => ({
  syntax,
  node,
  id,
  types,
  properties: new Map(),
});

function state(entity: Entity, name: string, statement: Statement): void {
  const property = name.toLowerCase();
  const statements = entity.properties.get(property);
  if (statements) statements.push(statement);
  else entity.properties.set(property, [statement]);
  if (statement.entity) statement.entity.owner ??= { entity, property };
}

/** Sites often put HTML into the strings of JSON-LD, and some escape it. */
function plainText(text: string): string {
  if (!/[<&]/.test(text)) return text.trim();
  return decodeHTMLStrict(decodeHTMLStrict(text).replace(BLOCK_TAG, '\n').replace(INLINE_TAG, '')).trim();
}

function readJsonLd(json: Tree, script: NodeId, entities: Entity[]): void {
  const entityAt = new Map<NodeId, Entity>();
  for (let node = 0; node < json.size; node++) {
    const child = json.firstChild[node]!;
    if (child === NONE) continue;
    if (json.name(node) === '@context') {
      node = json.end[node]! - 1;
      continue;
    }
    const member = CONTAINERS.has(json.name(node)) ? json.parent[node]! : node;
    const name = json.name(member);
    const owner = name === '@graph' ? undefined : entityAt.get(json.parent[member]!);
    if (!json.isText(child)) {
      if (CONTAINERS.has(json.name(child))) continue;
      const entity = newEntity('json-ld', script);
      entityAt.set(node, entity);
      entities.push(entity);
      if (owner) state(owner, localName(name), new Statement(script, true, () => '', entity));
    } else if (owner) {
      if (name === '@type') owner.types.push(localName(json.data(child)));
      else if (name === '@id') owner.id = json.data(child);
      else state(owner, localName(name), new Statement(script, true, () => plainText(json.data(child))));
    }
  }
}

function statementAt(tree: Tree, node: NodeId, property: string, resource?: string): Statement {
  const isLinkText = tree.tag[node] === Tag.A && !TAKES_ADDRESS.test(property);
  const attribute = isLinkText ? undefined : VALUE_ATTRIBUTES.get(tree.name(node));
  // The standard has `content` on meta alone; schema.org and RDFa have it on any element.
  const written =
    tree.attribute(node, 'content') ??
    resource ??
    tree.attribute(node, 'datetime') ??
    (attribute && tree.attribute(node, attribute));
  return written
    ? new Statement(node, true, () => written.trim())
    : new Statement(node, false, () => cellOf(tree, node).text);
}

/** Reads the nested scopes of microdata or RDFa. */
class ScopeReader {
  private readonly open: Entity[];

  constructor(
    private readonly tree: Tree,
    private readonly entities: Entity[],
    outermost: Entity,
  ) {
    this.open = [outermost];
  }

  /** `scope` is the entity that the element starts, if it starts one. */
  read(node: NodeId, properties: string | undefined, scope?: Entity, resource?: string): void {
    const { tree, open } = this;
    while (open.length > 1 && tree.end[open.at(-1)!.node]! <= node) open.pop();
    for (const name of namesIn(properties)) {
      const statement = scope
        ? new Statement(node, false, () => cellOf(tree, node).text, scope)
        : statementAt(tree, node, name, resource);
      state(open.at(-1)!, name, statement);
    }
    if (!scope) return;
    this.entities.push(scope);
    open.push(scope);
  }
}

/** `itemref` lends an entity the properties that stand at or below other elements. */
function followItemRefs(tree: Tree, entities: readonly Entity[]): void {
  const microdata = entities.filter(({ syntax }) => syntax === 'microdata');
  const borrowers = microdata.filter(({ node }) => tree.hasAttribute(node, 'itemref'));
  if (borrowers.length === 0) return;
  const byId = new Map<string | undefined, NodeId>();
  for (let node = tree.size - 1; node > 0; node--) byId.set(tree.attribute(node, 'id'), node);
  const made = new Map<NodeId, [lender: Entity, property: string, statement: Statement][]>();
  for (const lender of microdata) {
    for (const [property, statements] of lender.properties) {
      for (const each of statements) made.set(each.node, [...(made.get(each.node) ?? []), [lender, property, each]]);
    }
  }
  for (const borrower of borrowers) {
    for (const id of new Set(tree.attribute(borrower.node, 'itemref')!.split(/\s+/))) {
      const root = byId.get(id);
      if (root === undefined) continue;
      for (let node = root; node < tree.end[root]!; node++) {
        for (const [lender, property, statement] of made.get(node) ?? []) {
          if (lender.node < root && lender !== borrower && statement.entity !== borrower)
            state(borrower, property, statement);
        }
      }
    }
  }
}

/** Descriptions with the same id are of one entity. Gives those that are left when each is joined to the first. */
function joinById(entities: readonly Entity[]): Entity[] {
  const described = new Map<string, Entity>();
  const joined = new Set<Entity>();
  const keyOf = (syntax: Syntax, id = ''): string => `${syntax} ${id}`;
  for (const entity of entities) {
    if (!entity.id || entity.properties.size === 0) continue;
    const first = described.get(keyOf(entity.syntax, entity.id));
    if (!first) described.set(keyOf(entity.syntax, entity.id), entity);
    // Sites also give one id to different things, such as a page and its product.
    else if (entity.types.every((type) => first.types.includes(type)) && !sharesProperty(first, entity)) {
      for (const [property, statements] of entity.properties) first.properties.set(property, statements);
      joined.add(entity);
    }
  }
  for (const { syntax, properties } of described.size > 0 ? entities : []) {
    for (const statement of [...properties.values()].flat()) {
      const { entity } = statement;
      const isReference = entity ? entity.properties.size === 0 || joined.has(entity) : syntax === 'rdfa';
      const id = isReference ? (entity?.id ?? (statement.isMachine ? statement.text : undefined)) : undefined;
      if (id) statement.entity = described.get(keyOf(syntax, id)) ?? entity;
    }
  }
  return entities.filter((entity) => entity.properties.size > 0 && !joined.has(entity));
}

function sharesProperty(a: Entity, b: Entity): boolean {
  return [...b.properties.keys()].some((property) => a.properties.has(property));
}

export const embeddedDataOf = perTree((tree: Tree): EmbeddedData => {
  if (tree.kind !== 'html') return { entities: [], metaTags: [] };
  const entities = [newEntity('microdata', 0), newEntity('rdfa', 0)];
  const metaTags: MetaTag[] = [];
  const [microdata, rdfa] = entities.map((outermost) => new ScopeReader(tree, entities, outermost));
  for (let node = 1; node < tree.size; node++) {
    if (!tree.isElement(node)) continue;
    const tag = tree.tag[node];
    if (tag === Tag.Script && tree.end[node]! > node + 1 && /ld\+json/i.test(tree.attribute(node, 'type') ?? '')) {
      for (const json of embeddedJson(tree.data(node + 1)).trees) readJsonLd(json, node, entities);
    }
    const property = tree.attribute(node, 'property');
    const name = tag === Tag.Meta ? (property ?? tree.attribute(node, 'name')) : undefined;
    const content = name && collapse(tree.attribute(node, 'content') ?? '');
    if (name && content) metaTags.push({ node, name, content });

    const itemprop = tree.attribute(node, 'itemprop');
    const itemtype = tree.attribute(node, 'itemtype') ?? (tree.hasAttribute(node, 'itemscope') ? '' : undefined);
    if (itemtype !== undefined)
      microdata!.read(node, itemprop, newEntity('microdata', node, namesIn(itemtype), tree.attribute(node, 'itemid')));
    else if (itemprop) microdata!.read(node, itemprop);

    const type = tree.attribute(node, 'typeof');
    const resource = tree.attribute(node, 'resource');
    const isOpenGraph = tag === Tag.Meta && /^(?!schema:)\w+:/.test(property ?? '');
    // In RDFa, `resource` beside `property` is the value. Otherwise it names what the properties inside are about.
    if (type !== undefined || (resource !== undefined && !property))
      rdfa!.read(node, property, newEntity('rdfa', node, namesIn(type), resource ?? tree.attribute(node, 'about')));
    else if (property && !isOpenGraph) rdfa!.read(node, property, undefined, resource);
  }
  followItemRefs(tree, entities);
  return { entities: joinById(entities), metaTags };
});

const ADDRESS_PARTS = ['streetaddress', 'addresslocality', 'addressregion', 'postalcode', 'addresscountry'];
/** What stands for an entity when a text is wanted, the best first. */
const NAMING_PROPERTIES = 'itemlistelement text name @value value minvalue ratingvalue address url contenturl'.split(
  ' ',
);
const DEEPEST = 4;

/** A statement's value as text. An entity is told by its name, its amount and unit, its address, or its members. */
export function textsOf(statement: Statement, depth = 0): string[] {
  const { entity } = statement;
  if (!entity) return [collapse(statement.text)];
  if (depth > DEEPEST) return [];
  const read = (property: string): string[] =>
    (entity.properties.get(property) ?? []).flatMap((each) => textsOf(each, depth + 1)).filter(Boolean);
  const address = ADDRESS_PARTS.flatMap((part) => read(part)[0] ?? []);
  if (address.length > 0) return [address.join(', ')];
  const property = (entity.types.includes('ImageObject') ? ['url', 'contenturl'] : NAMING_PROPERTIES).find((each) =>
    entity.properties.has(each),
  );
  if (!property) return statement.text ? [statement.text] : [];
  if (property === 'itemlistelement') return read(property);
  const unit = read('unittext')[0];
  return read(property)
    .slice(0, 1)
    .map((text) => (unit ? `${text} ${unit}` : text));
}

/** The texts of an entity's property, whose name is in lower case. */
export function propertyTexts(entity: Entity, property: string): string[] {
  return (entity.properties.get(property) ?? []).flatMap((statement) => textsOf(statement)).filter(Boolean);
}
