import { XmlElement, XsdValidator } from 'libxml2-wasm';
import { localPart } from '../../page/markup.js';
import { UsageError } from '../../syntax/problem.js';
import { placeOnLine, type Source } from '../../syntax/source.js';
import { checked, parseDocument } from './libxml.js';
import { columnTypeOf, MOST_FIELDS, schemaAround, type Facets, type Schema, type SchemaField } from './schema.js';

const XSD = 'http://www.w3.org/2001/XMLSchema';
const NUMERIC_FACETS = ['minLength', 'maxLength', 'minInclusive', 'maxInclusive', 'minExclusive', 'maxExclusive'];

type Content = Pick<SchemaField, 'xsdType' | 'facets' | 'children'>;
type Occurrence = { readonly required: boolean; readonly many: boolean };

const ONCE: Occurrence = { required: true, many: false };
const ANY_TEXT: Content = { xsdType: 'string' };

export function parseXsd(source: Source): Schema {
  const document = checked(source, () => parseDocument(source.text));
  try {
    const reader = new XsdReader(source, document.root);
    reader.checkStandsAlone();
    checked(source, () => XsdValidator.fromDoc(document)).dispose();
    return reader.schema();
  } finally {
    document.dispose();
  }
}

const attribute = (node: XmlElement, name: string): string | undefined => node.attr(name)?.value.trim();

function childrenOf(node: XmlElement, ...names: string[]): XmlElement[] {
  const children = node.find('*').filter((child) => child instanceof XmlElement);
  return names.length > 0 ? children.filter((child) => names.includes(child.name)) : children;
}

function occurrenceOf(node: XmlElement, outer: Occurrence): Occurrence {
  return {
    required: outer.required && attribute(node, 'minOccurs') !== '0',
    many: outer.many || (attribute(node, 'maxOccurs') ?? '1') !== '1',
  };
}

function restrict(inherited: Facets = {}, restriction: XmlElement): Facets {
  const valuesOf = (facet: string): string[] =>
    childrenOf(restriction, facet).map((node) => node.attr('value')?.value ?? '');
  const facets = { ...inherited };
  for (const facet of NUMERIC_FACETS) {
    const bound = Number(valuesOf(facet)[0] ?? (facet.endsWith('Length') ? valuesOf('length')[0] : undefined));
    if (!Number.isNaN(bound)) Object.assign(facets, { [facet]: bound });
  }
  if (valuesOf('enumeration').length > 0) facets.enumeration = valuesOf('enumeration');
  if (valuesOf('pattern').length > 0) facets.patterns = [...(inherited.patterns ?? []), valuesOf('pattern').join('|')];
  return facets;
}

/** Reads the fields out of a schema that libxml2 has found sound, so every reference resolves. */
class XsdReader {
  private readonly source: Source;
  private readonly root: XmlElement;
  /** The complex types being read, outermost first. A type that holds itself ends there. */
  private readonly open: XmlElement[] = [];
  private fieldCount = 0;

  constructor(source: Source, root: XmlElement) {
    this.source = source;
    this.root = root;
  }

  checkStandsAlone(): void {
    if (this.root.name !== 'schema' || this.root.namespaceUri !== XSD) {
      throw this.error(this.root, 'this is not an XML Schema', `Start it with <xs:schema xmlns:xs="${XSD}">`);
    }
    const outside = childrenOf(this.root, 'import', 'include', 'redefine').find((node) => node.attr('schemaLocation'));
    if (outside) {
      const cause = `the schema refers to "${attribute(outside, 'schemaLocation')}", and other files are never read`;
      throw this.error(outside, cause, 'Copy the declarations that it needs into this file');
    }
  }

  schema(): Schema {
    const references = this.root.find('//xs:element/@ref', { xs: XSD }).map((node) => localPart(node.content));
    const globals = childrenOf(this.root, 'element');
    const unreferenced = globals.filter((node) => !references.includes(attribute(node, 'name')!));
    const [top, second] = (unreferenced.length > 0 ? unreferenced : globals.slice(0, 1))
      .map((node) => ({ node, field: this.field(node, ONCE) }))
      .filter(({ field }) => field.children?.length);
    if (!top) {
      throw this.error(this.root, 'no element here has fields', 'Declare one with attributes or child elements');
    }
    if (second) {
      const cause = `both "${top.field.name}" and "${second.field.name}" could be the record`;
      throw this.error(second.node, cause, 'Keep one of them in this file');
    }
    const namespace = attribute(this.root, 'targetNamespace');
    return { ...schemaAround(top.field), namespace, grammar: { language: 'xsd', source: this.source } };
  }

  private field(node: XmlElement, { required, many }: Occurrence): SchemaField {
    if (++this.fieldCount > MOST_FIELDS) {
      throw this.error(node, `the schema has more than ${MOST_FIELDS} fields`, 'Ask for fewer');
    }
    const declaration = this.resolve(node);
    const as = node.name === 'attribute' ? 'attribute' : 'element';
    const form = attribute(declaration, 'form') ?? attribute(this.root, `${as}FormDefault`);
    const content = this.typeOf(declaration, 'type');
    const fixed = attribute(node, 'fixed') ?? attribute(declaration, 'fixed');
    return {
      name: attribute(declaration, 'name')!,
      type: columnTypeOf(content.xsdType),
      required,
      many,
      as,
      qualified: form === 'qualified' || declaration.parent!.isSameNode(this.root),
      ...content,
      ...(fixed !== undefined && columnTypeOf(content.xsdType) === 'text' && { facets: { enumeration: [fixed] } }),
    };
  }

  /** The type that `node` names in the attribute `naming`, or else declares inside itself. */
  private typeOf(node: XmlElement, naming: 'type' | 'base'): Content {
    const name = attribute(node, naming);
    if (name !== undefined && node.namespaceForPrefix(name.split(':').at(-2) ?? '') === XSD) {
      return { xsdType: localPart(name) };
    }
    const kinds = ['simpleType', 'complexType'];
    const type = name === undefined ? childrenOf(node, ...kinds)[0] : this.global(name, kinds);
    if (!type || this.open.some((other) => other.isSameNode(type))) return ANY_TEXT;
    if (type.name === 'simpleType') {
      const [restriction] = childrenOf(type, 'restriction');
      if (!restriction) return ANY_TEXT;
      const base = this.typeOf(restriction, 'base');
      return { xsdType: base.xsdType, facets: restrict(base.facets, restriction) };
    }
    this.open.push(type);
    const children = this.fieldsIn(type, ONCE);
    this.open.pop();
    const [first] = children;
    if (children.length === 1 && first?.as === 'text') return { xsdType: first.xsdType, facets: first.facets };
    return first ? { ...ANY_TEXT, children } : ANY_TEXT;
  }

  private fieldsIn(parent: XmlElement, outer: Occurrence): SchemaField[] {
    const fields = childrenOf(parent).flatMap((node) => this.fieldsOf(node, outer));
    return [...new Map(fields.map((field) => [field.name, field])).values()];
  }

  private fieldsOf(node: XmlElement, outer: Occurrence): SchemaField[] {
    if (attribute(node, 'maxOccurs') === '0' || attribute(node, 'use') === 'prohibited') return [];
    const occurrence = occurrenceOf(node, outer);
    switch (node.name) {
      case 'element':
        return [this.field(node, occurrence)];
      case 'attribute':
        return [this.field(node, { required: attribute(node, 'use') === 'required', many: false })];
      case 'choice':
        return this.fieldsIn(node, { ...occurrence, required: occurrence.required && childrenOf(node).length === 1 });
      case 'extension':
      case 'restriction':
        return [...this.inheritedFields(node), ...this.fieldsIn(node, occurrence)];
      case 'annotation':
        return [];
      default:
        return this.fieldsIn(this.resolve(node), occurrence);
    }
  }

  private inheritedFields(derivation: XmlElement): readonly SchemaField[] {
    const base = this.typeOf(derivation, 'base');
    if (derivation.parent!.name === 'simpleContent') {
      const type = columnTypeOf(base.xsdType);
      return base.children ?? [{ name: 'value', type, required: true, many: false, as: 'text', ...base }];
    }
    // A restriction lists its elements anew.
    return (base.children ?? []).filter((field) => derivation.name === 'extension' || field.as === 'attribute');
  }

  private resolve(node: XmlElement): XmlElement {
    const reference = attribute(node, 'ref');
    return reference === undefined ? node : this.global(reference, [node.name])!;
  }

  private global(name: string, kinds: string[]): XmlElement | undefined {
    return childrenOf(this.root, ...kinds).find((node) => attribute(node, 'name') === localPart(name));
  }

  private error(node: XmlElement, cause: string, remedy: string): UsageError {
    return new UsageError({ code: 'bad-schema', at: placeOnLine(this.source, node.line), cause, remedy });
  }
}
