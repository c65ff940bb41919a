// What a page says of itself in JSON-LD, microdata, RDFa and meta tags.
import { decodeHTMLStrict } from 'entities/decode';
import { embeddedJson } from '../../../page/json/embedded.js';
import { Tag } from '../../../page/tags.js';
import { collapse, textOf } from '../../../page/text.js';
import { cellOf } from '../../../page/cell.js';
import { NONE, perTree, type NodeId, type Tree } from '../../../page/tree.js';

export type Syntax = 'json-ld' | 'microdata' | 'rdfa';

export interface Statement {
  /** The element that makes it: for JSON-LD, the script. */
  readonly node: NodeId;
  readonly value: Entity | (() => string);
  /** Whether it is written for programs, and not as the reader sees it. */
  readonly isMachine: boolean;
}

export interface Entity {
  readonly syntax: Syntax;
  readonly node: NodeId;
  /** Types and properties go by their local names; those of properties are in lower case. */
  readonly types: string[];
  readonly properties: Map<string, Statement[]>;
  /** The entity and property whose value it is. */
  readonly owner?: { readonly entity: Entity; readonly property: string };
}

export interface MetaTag {
  readonly node: NodeId;
  readonly name: string;
  readonly content: string;
}

export interface Metadata {
  readonly entities: readonly Entity[];
  readonly metaTags: readonly MetaTag[];
}

const localName = (name: string): string => name.slice(name.search(/[^/#:]*$/));
const namesIn = (attribute: string): string[] => attribute.trim().split(/\s+/).map(localName);

function state(entity: Entity, property: string, statement: Statement): void {
  const key = property.toLowerCase();
  const statements = entity.properties.get(key);
  if (statements) statements.push(statement);
  else entity.properties.set(key, [statement]);
}

/** Sites often put HTML into the strings of JSON-LD. */
const plainText = (text: string): string =>
  decodeHTMLStrict(
    text.replace(/<\/?(?:p|br|div|li|[uo]l)\b[^<>]*>/gi, ' ').replace(/<\/?(?:a|b|i|em|span|strong)\b[^<>]*>/gi, ''),
  );

function readJsonLd(json: Tree, script: NodeId, entities: Entity[]): void {
  const entityAt = new Map<NodeId, Entity>();
  for (let node = 0; node < json.size; node++) {
    const child = json.firstChild[node]!;
    if (child === NONE) continue;
    const owner = entityAt.get(json.parent[node]!);
    const property = localName(json.name(node));
    if (json.isText(child)) {
      if (property === '@type') owner?.types.push(localName(json.data(child)));
      else if (owner)
        state(owner, property, { node: script, value: () => plainText(json.data(child)), isMachine: true });
      continue;
    }
    const entity: Entity = {
      syntax: 'json-ld',
      node: script,
      types: [],
      properties: new Map(),
      owner: owner && { entity: owner, property: property.toLowerCase() },
    };
    entityAt.set(node, entity);
    entities.push(entity);
    if (owner) state(owner, property, { node: script, value: entity, isMachine: true });
  }
}

/** In a `@graph`, entities point at each other by `@id`. */
function resolveReferences(entities: readonly Entity[]): void {
  const idOf = ({ properties }: Entity): string | undefined => {
    const id = properties.get('@id')?.[0]?.value;
    return typeof id === 'function' ? id() : undefined;
  };
  const described = new Map(
    entities.filter(({ properties }) => properties.size > 1).map((entity) => [idOf(entity), entity]),
  );
  for (const entity of entities) {
    const target = entity.properties.size === 1 && idOf(entity) ? described.get(idOf(entity)) : undefined;
    for (const [property, statements] of target?.properties ?? []) entity.properties.set(property, statements);
  }
}

function statementAt(tree: Tree, node: NodeId, property: string): Statement {
  const isAddress = tree.tag[node] !== Tag.A || /url|sameas|image|availability/i.test(property);
  const written =
    tree.attribute(node, 'content') ??
    tree.attribute(node, 'datetime') ??
    (isAddress ? (tree.attribute(node, 'href') ?? tree.attribute(node, 'src')) : undefined);
  return written
    ? { node, value: () => written, isMachine: true }
    : { node, value: () => cellOf(tree, node).text, isMachine: false };
}

/** Microdata and RDFa differ only in the names of their attributes. */
class ScopeReader {
  private readonly open: Entity[] = [];

  constructor(
    private readonly tree: Tree,
    private readonly syntax: Syntax,
    private readonly entities: Entity[],
  ) {
    // Properties outside any scope are common, and still tell what the page is about.
    this.open.push({ syntax, node: 0, types: [], properties: new Map() });
    entities.push(this.open[0]!);
  }

  read(node: NodeId, properties: string | undefined, types: string | undefined): void {
    if (properties === undefined && types === undefined) return;
    const { tree, syntax, open } = this;
    while (tree.end[open.at(-1)!.node]! <= node) open.pop();
    const owner = open.at(-1)!;
    const names = properties ? namesIn(properties) : [];
    if (types === undefined) {
      for (const name of names) state(owner, name, statementAt(tree, node, name));
      return;
    }
    const entity: Entity = {
      syntax,
      node,
      types: types ? namesIn(types) : [],
      properties: new Map(),
      owner: names[0] ? { entity: owner, property: names[0].toLowerCase() } : undefined,
    };
    for (const name of names) state(owner, name, { node, value: entity, isMachine: false });
    this.entities.push(entity);
    open.push(entity);
  }
}

export const metadataOf = perTree((tree: Tree): Metadata => {
  const entities: Entity[] = [];
  const metaTags: MetaTag[] = [];
  if (tree.kind !== 'html') return { entities, metaTags };
  const [microdata, rdfa] = [new ScopeReader(tree, 'microdata', entities), new ScopeReader(tree, 'rdfa', entities)];
  for (let node = 1; node < tree.size; node++) {
    if (!tree.isElement(node)) continue;
    const tag = tree.tag[node];
    if (tag === Tag.Script && /ld\+json/i.test(tree.attribute(node, 'type') ?? '')) {
      for (const json of embeddedJson(tree.data(node + 1)).trees) readJsonLd(json, node, entities);
    }
    const property = tree.attribute(node, 'property');
    const name = tag === Tag.Meta ? (property ?? tree.attribute(node, 'name')) : undefined;
    const content = name && collapse(tree.attribute(node, 'content') ?? '');
    if (name && content) metaTags.push({ node, name, content });
    microdata.read(
      node,
      tree.attribute(node, 'itemprop'),
      tree.attribute(node, 'itemtype') ?? tree.attribute(node, 'itemscope'),
    );
    const isOpenGraph = tag === Tag.Meta && /^(?!schema:)\w+:/.test(property ?? '');
    rdfa.read(node, isOpenGraph ? undefined : property, tree.attribute(node, 'typeof'));
  }
  resolveReferences(entities);
  return { entities: entities.filter(({ properties }) => properties.size > 0), metaTags };
});

const ADDRESS_PARTS = ['streetaddress', 'addresslocality', 'addressregion', 'postalcode', 'addresscountry'];
/** What stands for an entity when a text is wanted, the best first. */
const NAMING_PROPERTIES = [
  'itemlistelement',
  'text',
  'name',
  '@value',
  'value',
  'minvalue',
  'ratingvalue',
  'address',
  'url',
  'contenturl',
];
const DEEPEST = 4;

/** A statement's value as text. An entity is told by its name, its amount and unit, or the parts of its address. */
export function textsOf(tree: Tree, { value, node }: Statement, depth = 0): string[] {
  if (typeof value === 'function') return [collapse(value())];
  if (depth > DEEPEST) return [];
  const read = (property: string): string[] =>
    (value.properties.get(property) ?? []).flatMap((each) => textsOf(tree, each, depth + 1)).filter(Boolean);
  const address = ADDRESS_PARTS.flatMap((part) => read(part)[0] ?? []);
  if (address.length > 0) return [address.join(', ')];
  const property = (value.types.includes('ImageObject') ? ['url', 'contenturl'] : NAMING_PROPERTIES).find((each) =>
    value.properties.has(each),
  );
  if (!property) return value.syntax === 'json-ld' ? [] : [textOf(tree, node)];
  const unit = read('unittext')[0];
  return property === 'itemlistelement'
    ? read(property)
    : read(property)
        .slice(0, 1)
        .map((text) => (unit ? `${text} ${unit}` : text));
}
