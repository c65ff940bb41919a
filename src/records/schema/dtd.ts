import { XmlDtd } from 'libxml2-wasm';
import type { UsageError } from '../../syntax/problem.js';
import { escapeRegex } from '../../syntax/regex.js';
import { errorAt, type Source } from '../../syntax/source.js';
import { checked } from './libxml.js';
import { MOST_FIELDS, schemaAround, type Schema, type SchemaField } from './schema.js';

const DOCTYPE = /^(\s*(?:<\?xml[^>]*>\s*)?<!DOCTYPE\s+([^\s[>]+)\s*\[)(.*)\]\s*>?\s*$/s;
const EXTERNAL = /<!(?:ENTITY\s+(?:%\s+)?|DOCTYPE\s+)\S+\s+(?:SYSTEM|PUBLIC)\b/;
const PARAMETER_ENTITY = /<!ENTITY\s+%\s+(\S+)\s+("[^"]*"|'[^']*')\s*>/g;
const ELEMENT = /<!ELEMENT\s+([^\s(]+)([^>]*)>/g;
const ATTRIBUTE_LIST = /<!ATTLIST\s+(\S+)((?:[^>"']|"[^"]*"|'[^']*')*)>/g;
const ATTRIBUTE = /(\S+)\s+(?:NOTATION\s+)?(\([^)]*\)|\w+)\s+(?:(#REQUIRED|#IMPLIED)|(#FIXED\s+)?("[^"]*"|'[^']*'))/g;
const TEXT_FIELD = { type: 'text', xsdType: 'string', required: true, many: false } as const;
const DEEPEST_NESTING = 100;

type Particle = { name: string; required: boolean; many: boolean };

const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');

/** Reads bare declarations, or ones inside `<!DOCTYPE name [ ... ]>`. */
export function parseDtd(written: Source): Schema {
  // What is not a declaration is blanked, not cut, so that places stay true.
  const uncommented = written.text.replace(/<!--.*?-->/gs, blank);
  const external = EXTERNAL.exec(uncommented);
  if (external) {
    const cause = 'this refers to another file, and other files are never read';
    throw errorAt(written, external.index, 'bad-schema', cause, 'Copy the declarations that it needs into this file');
  }
  const [, opening, doctypeName, subset] = DOCTYPE.exec(uncommented) ?? [];
  const source = { file: written.file, text: opening ? blank(opening) + subset : uncommented };
  checked(written, () => XmlDtd.fromString(source.text)).dispose();
  const reader = new DtdReader(source);
  return { ...schemaAround(reader.top(doctypeName)), grammar: { language: 'dtd', source } };
}

/** libxml2 has already refused entities that loop or swell. */
function expandEntities(text: string): string {
  const entities = new Map([...text.matchAll(PARAMETER_ENTITY)].reverse().map(([, name, value]) => [name, value!]));
  const expand = (part: string): string =>
    part.replace(/%([^\s%;]+);/g, (whole, name) =>
      entities.has(name) ? expand(entities.get(name)!.slice(1, -1)) : whole,
    );
  return expand(text.replace(PARAMETER_ENTITY, ''));
}

/** The names in a content model such as `(a, (b | c)+, d?)`, with how often each may occur. */
function particlesOf(model: string): Particle[] {
  const particles: Particle[] = [];
  const groups: { start: number; isChoice: boolean }[] = [];
  let lastPart: Particle[] = [];
  for (const token of model.match(/[()|?*+]|[^\s(),|?*+]+/g) ?? []) {
    if (token === '(') groups.push({ start: particles.length, isChoice: false });
    else if (token === '|') groups.at(-1)!.isChoice = true;
    else if (token === ')') {
      const { start, isChoice } = groups.pop()!;
      lastPart = particles.slice(start);
      for (const particle of lastPart) particle.required &&= !isChoice;
    } else if ('?*+'.includes(token)) {
      for (const particle of lastPart) {
        particle.required &&= token === '+';
        particle.many ||= token !== '?';
      }
    } else if (groups.length > 0) {
      lastPart = [{ name: token, required: true, many: false }];
      particles.push(...lastPart);
    }
  }
  return [...new Map(particles.map((particle) => [particle.name, particle])).values()];
}

function attributeField([, name, type, presence, fixed, value]: RegExpMatchArray): SchemaField {
  const choices = type!.startsWith('(') ? type!.match(/[^\s()|]+/g)! : undefined;
  const enumeration = fixed ? [value!.slice(1, -1)] : choices;
  return {
    ...TEXT_FIELD,
    name: name!,
    as: 'attribute',
    required: presence === '#REQUIRED',
    ...(enumeration && { facets: { enumeration } }),
  };
}

class DtdReader {
  private readonly source: Source;
  private readonly models = new Map<string, Particle[]>();
  private readonly attributes = new Map<string, SchemaField[]>();
  private fieldCount = 0;

  constructor(source: Source) {
    this.source = source;
    const text = expandEntities(source.text);
    for (const [, name, model] of text.matchAll(ELEMENT)) this.models.set(name!, particlesOf(model!));
    for (const [, name, list] of text.matchAll(ATTRIBUTE_LIST)) {
      const fields = [...list!.matchAll(ATTRIBUTE)].map(attributeField);
      this.attributes.set(name!, [...(this.attributes.get(name!) ?? []), ...fields]);
    }
  }

  /** The element that the DOCTYPE names, else the first that stands inside no other. */
  top(doctypeName?: string): SchemaField {
    const inner = new Set([...this.models.values()].flat().map((particle) => particle.name));
    const names = [...this.models.keys()];
    const name = doctypeName ?? names.find((other) => !inner.has(other)) ?? names[0];
    const top = name === undefined ? undefined : this.field({ name, required: true, many: false }, []);
    if (top?.children) return top;
    throw this.error(name ?? '', 'no element here has fields', 'Declare one with attributes or child elements');
  }

  private field({ name, required, many }: Particle, ancestors: string[]): SchemaField {
    const model = this.models.get(name);
    if (!model) {
      throw this.error(name, `the element "${name}" is never declared`, `Add <!ELEMENT ${name} (#PCDATA)>`);
    }
    if (++this.fieldCount > MOST_FIELDS || ancestors.length > DEEPEST_NESTING) {
      throw this.error(name, `the DTD has over ${MOST_FIELDS} fields or ${DEEPEST_NESTING} levels`, 'Ask for fewer');
    }
    const path = [...ancestors, name];
    const elements = model
      .filter((particle) => particle.name !== '#PCDATA' && !path.includes(particle.name))
      .map((particle) => this.field(particle, path));
    const children = [...(this.attributes.get(name) ?? []), ...elements];
    if (children.length > 0 && model.length === 1 && model[0]!.name === '#PCDATA') {
      children.unshift({ ...TEXT_FIELD, name: 'value', as: 'text' });
    }
    return { ...TEXT_FIELD, name, as: 'element', required, many, ...(children.length > 0 && { children }) };
  }

  private error(name: string, cause: string, remedy: string): UsageError {
    const offset = this.source.text.search(new RegExp(`(?<=[\\s(,|])${escapeRegex(name)}(?=[\\s),|?*+])`));
    return errorAt(this.source, Math.max(offset, 0), 'bad-schema', cause, remedy);
  }
}
