// The paper's "domain enricher": each field of the request, with all that is known of how pages show it.
import { wordsOfName } from '../../../analysis/markup-names.js';
import type { Ontology, Term } from '../../../records/ontology/ontology.js';
import type { Schema, SchemaField } from '../../../records/schema/schema.js';
import { fold, squeezed } from '../../../values/fold.js';
import type { Property } from '../rules/rule-file.js';
import { contentWordsOf, singularOf } from './words.js';

export type Kind = NonNullable<Property['kind']> | 'text' | 'number' | 'date' | 'duration' | 'boolean';

/** A field that holds a value. Its words are folded. */
export interface Target extends Omit<Property, 'name' | 'kind'> {
  /** Its dotted path, such as `seller.name`. */
  readonly name: string;
  /** The groups around it, outermost first. */
  readonly groups: readonly SchemaField[];
  readonly field: SchemaField;
  readonly term?: Term;
  readonly kind: Kind;
  readonly synonyms: readonly string[];
  /** The words of its description that carry meaning. */
  readonly described: readonly string[];
  /** The properties of schema.org that state it, in lower case. */
  readonly properties: readonly string[];
  /** The terms whose instances it cannot hold. */
  readonly disjoint: readonly Term[];
  /** Present on a stand-in that seeks the names of all a repeated group's members as one list, as in "Authors: A, B". */
  readonly listOf?: Target;
}

const distinct = (words: readonly string[]): string[] => [...new Set(words)].filter(Boolean);

/** The innermost repeated group around a field. */
export const repeatedGroupOf = ({ groups }: Target): SchemaField | undefined => groups.findLast(({ many }) => many);

/** The property that the ontology names, or else the one that goes by the field's own name or format. */
function propertyOf(
  name: string,
  field: SchemaField,
  term: Term | undefined,
  properties: readonly Property[],
): Property | undefined {
  const named = (wanted = ''): Property | undefined =>
    properties.find((each) => squeezed(each.name) === squeezed(wanted));
  if (term?.schemaOrg.length) return term.schemaOrg.map(named).find(Boolean);
  const known = (wanted = ''): Property | undefined =>
    named(wanted) ?? properties.find(({ aliases }) => aliases.some((alias) => squeezed(alias) === squeezed(wanted)));
  return (
    known(name) ?? known(singularOf(name)) ?? known(field.title) ?? named(field.type === 'url' ? 'url' : field.format)
  );
}

function kindOf({ type }: SchemaField, property: Property | undefined): Kind {
  if (type === 'date' || type === 'duration' || type === 'boolean' || type === 'money') return type;
  if (type === 'number') return property?.kind === 'money' ? 'money' : 'number';
  if (type === 'url') return property?.kind === 'image' ? 'image' : 'link';
  // As text, a salary keeps its range and its period.
  return property?.kind === 'money' && property.patterns.length > 0 ? 'text' : (property?.kind ?? 'text');
}

/** The values of an enumeration are instances, unless the ontology has its own. */
function termOf(name: string, { facets, type }: SchemaField, ontology?: Ontology): Term | undefined {
  const term = ontology?.term(name);
  if (!facets?.enumeration || type !== 'text' || term?.instances.length) return term;
  const instances = facets.enumeration.map((label) => ({ label, variants: distinct([wordsOfName(label)]) }));
  return { synonyms: [], schemaOrg: [], disjoint: [], ...term, instances };
}

function targetOf(
  field: SchemaField,
  groups: readonly SchemaField[],
  properties: readonly Property[],
  ontology?: Ontology,
): Target {
  const group = groups.at(-1);
  // The text of <price currency="EUR"> is the price, and the name in <seller> is the seller.
  const owner = group && (field.as === 'text' || squeezed(field.name) === 'name') ? group : field;
  const { name, title = '' } = owner;
  const term = termOf(name, field, ontology);
  const property = propertyOf(name, field, term, properties);
  const kind = kindOf(field, property);
  const ownWords = wordsOfName(name);
  const synonyms = distinct([
    ownWords,
    owner.many ? singularOf(ownWords) : '',
    owner !== field && owner.many ? 'name' : '',
    ...[title, ...(term?.synonyms ?? [])].map(fold),
  ]);
  const stating = term?.schemaOrg.length ? term.schemaOrg : [name, property?.name ?? '', ...synonyms.slice(1)];
  return {
    name: [...groups, field].map((each) => each.name).join('.'),
    groups,
    field,
    term,
    kind,
    synonyms,
    described: distinct(contentWordsOf(`${field.description ?? ''} ${owner.description ?? ''}`)),
    properties: distinct(stating.map(squeezed)),
    disjoint: (term?.disjoint ?? []).flatMap((other) => ontology?.term(other) ?? []),
    alone: property?.alone ?? (kind === 'date' || kind === 'money'),
    via: [...(property?.via ?? []), ...groups.map((each) => each.name)].map(squeezed),
    aliases: distinct([...stating, ...(property?.aliases ?? [])].map(wordsOfName)),
    labels: (property?.labels ?? []).map(fold),
    cues: (property?.cues ?? []).map(fold),
    prepositions: property?.prepositions ?? [],
    unlike: (property?.unlike ?? []).map(fold).filter((word) => !synonyms.includes(word)),
    patterns: property?.patterns ?? [],
  };
}

/** Whether a field names the members of a repeated group. */
export const namesMembers = ({ groups, field, listOf }: Target): boolean =>
  !listOf && groups.at(-1)?.many === true && (field.as === 'text' || /^(?:name|title)$/i.test(field.name));

export function targetsOf(schema: Schema, properties: readonly Property[], ontology?: Ontology): Target[] {
  const within = (fields: readonly SchemaField[], groups: readonly SchemaField[]): Target[] =>
    fields.flatMap((field) =>
      field.children ? within(field.children, [...groups, field]) : targetOf(field, groups, properties, ontology),
    );
  const all = within(schema.fields, []);
  // A page has one subject. Its first name is the one that stands out, and any other has to be labelled.
  const name = all.find((target) => target.kind === 'name' && !target.field.many && !repeatedGroupOf(target));
  const targets = all.map((target): Target =>
    target.kind === 'name' && target !== name ? { ...target, kind: 'text', aliases: [] } : target,
  );
  const standIns = targets.filter(namesMembers).map((target): Target => {
    const ownWords = wordsOfName(target.groups.at(-1)!.name);
    return {
      ...target,
      groups: target.groups.slice(0, -1),
      field: { ...target.field, many: true },
      synonyms: distinct([ownWords, ...target.synonyms.filter((word) => word !== 'name' && word !== 'title')]),
      listOf: target,
    };
  });
  return [...targets, ...standIns];
}
