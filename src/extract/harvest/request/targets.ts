// The paper's "domain enricher": each field of the request, with all that is known of how pages show it.
import type { Ontology, Term } from '../../../records/ontology/ontology.js';
import type { Schema, SchemaField } from '../../../records/schema/schema.js';
import { fold, squeezed } from '../../../values/fold.js';
import { wordsOfName } from '../../../analysis/markup-names.js';
import type { Property } from '../rules/rule-file.js';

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
  /** The properties of schema.org that state it, in lower case. */
  readonly properties: readonly string[];
  /** The terms whose instances it cannot hold. */
  readonly disjoint: readonly Term[];
}

const DATE_ALONE = 0.3;
const distinct = (words: readonly string[]): string[] => [...new Set(words)].filter(Boolean);

/** The property that the ontology names, or else the one that goes by the field's own name. */
function propertyOf(
  name: string,
  field: SchemaField,
  term: Term | undefined,
  properties: readonly Property[],
): Property | undefined {
  const named = (wanted: string): Property | undefined =>
    properties.find((each) => squeezed(each.name) === squeezed(wanted));
  if (term?.schemaOrg.length) return term.schemaOrg.map(named).find(Boolean);
  const aliased = properties.find(({ aliases }) => aliases.some((alias) => squeezed(alias) === squeezed(name)));
  return named(name) ?? aliased ?? (field.type === 'url' ? named('url') : undefined);
}

function kindOf({ type }: SchemaField, property: Property | undefined): Kind {
  if (type === 'date' || type === 'duration' || type === 'boolean' || type === 'money') return type;
  if (type === 'number') return property?.kind === 'money' ? 'money' : 'number';
  if (type === 'url') return property?.kind === 'image' ? 'image' : 'link';
  return property?.kind ?? 'text';
}

function targetOf(
  field: SchemaField,
  groups: readonly SchemaField[],
  properties: readonly Property[],
  ontology?: Ontology,
): Target {
  const group = groups.at(-1);
  // The text of <price currency="EUR"> is the price, and the name in <seller> is the seller.
  const name = group && (field.as === 'text' || squeezed(field.name) === 'name') ? group.name : field.name;
  const term = ontology?.term(name);
  const property = propertyOf(name, field, term, properties);
  const kind = kindOf(field, property);
  const synonyms = distinct([wordsOfName(name), ...(term?.synonyms ?? []).map(fold)]);
  const stating = term?.schemaOrg.length ? term.schemaOrg : [name, property?.name ?? ''];
  return {
    name: [...groups, field].map((each) => each.name).join('.'),
    groups,
    field,
    term,
    kind,
    synonyms,
    properties: distinct(stating.map(squeezed)),
    disjoint: (term?.disjoint ?? []).flatMap((other) => ontology?.term(other) ?? []),
    alone: property?.alone ?? (kind === 'date' ? DATE_ALONE : 0),
    via: [...(property?.via ?? []), ...groups.map((each) => each.name)].map(squeezed),
    aliases: distinct([...stating, ...(property?.aliases ?? [])].map(wordsOfName)),
    labels: (property?.labels ?? []).map(fold),
    prepositions: property?.prepositions ?? [],
    unlike: (property?.unlike ?? []).map(fold).filter((word) => !synonyms.includes(word)),
    patterns: property?.patterns ?? [],
  };
}

export function targetsOf(schema: Schema, properties: readonly Property[], ontology?: Ontology): Target[] {
  const within = (fields: readonly SchemaField[], groups: readonly SchemaField[]): Target[] =>
    fields.flatMap((field) =>
      field.children ? within(field.children, [...groups, field]) : targetOf(field, groups, properties, ontology),
    );
  const targets = within(schema.fields, []);
  // A page has one subject. Its first name is the one that stands out, and any other has to be labelled.
  const name = targets.find(({ kind }) => kind === 'name');
  return targets.map((target) =>
    target.kind === 'name' && target !== name ? { ...target, kind: 'text', aliases: [] } : target,
  );
}
