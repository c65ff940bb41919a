// A pipe's YAML as a graph, and changes to it that keep its comments and layout.
import { isAlias, isMap, isScalar, parseDocument, type Document, type YAMLMap } from 'yaml';
import type { PipeDefinition } from '../../src/pipes/definition/format.js';
import type { Overview } from '../../src/pipes/service/overview.js';
import { freeName } from '../ui/wording.js';

export interface PipeDetails extends Overview {
  readonly text: string;
  readonly version: string;
  readonly definition?: PipeDefinition;
}

/** As much of JSON Schema as the format of pipes uses. */
export interface Schema {
  readonly type?: string;
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly anyOf?: readonly Schema[];
  readonly items?: Schema;
  readonly required?: readonly string[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema;
}

export const SECTIONS = ['sources', 'stages', 'deliver'] as const;
export type Section = (typeof SECTIONS)[number];

export interface Part {
  /** Such as `sources/shop`. */
  readonly id: string;
  readonly section: Section;
  readonly name: string;
  readonly kind: string;
  readonly schema: Schema;
  readonly settings: Readonly<Record<string, unknown>>;
  /** The setting that names its inputs. */
  readonly inputKey?: string;
  readonly inputs: readonly string[];
}

const listOf = (value: unknown): string[] => [value ?? []].flat().map(String);
export const takesList = (schema?: Schema): boolean => schema?.anyOf?.some(({ type }) => type === 'array') ?? false;

/** The kinds of a section. Each is named by its first setting. */
export function kindsOf(format: Schema, section: Section): Map<string, Schema> {
  const kinds = format.properties![section]!.additionalProperties!.anyOf!;
  return new Map(kinds.map((kind) => [Object.keys(kind.properties!)[0]!, kind]));
}

/** What the text says, as far as it is sound YAML. */
export function settingsOf(text: string): Record<string, unknown> {
  try {
    return Object(parseDocument(text).toJS()) as Record<string, unknown>;
  } catch {
    return {};
  }
}

/** Whether the text is sound enough to be changed through the graph. */
export function isEditable(text: string): boolean {
  const document = parseDocument(text);
  return document.errors.length === 0 && isMap(document.contents) && Object.keys(settingsOf(text)).length > 0;
}

export function partsOf(text: string, format: Schema): Part[] {
  const pipe = settingsOf(text);
  const parts = SECTIONS.flatMap((section) =>
    Object.entries(Object(pipe[section])).flatMap(([name, value]): Part[] => {
      const settings = Object(value) as Part['settings'];
      const [kind, schema] = [...kindsOf(format, section)].find(([key]) => key in settings) ?? [];
      if (!kind || !schema) return [];
      const inputKey = section === 'sources' ? undefined : schema.properties!.from ? 'from' : kind;
      return [
        {
          id: `${section}/${name}`,
          section,
          name,
          kind,
          schema,
          settings,
          inputKey,
          inputs: listOf(inputKey && settings[inputKey]),
        },
      ];
    }),
  );
  // A delivery that names no input reads the pipe's one end.
  const ends = endsOf(parts);
  return parts.map((part) =>
    part.section === 'deliver' && part.inputs.length === 0 && ends.length === 1 ? { ...part, inputs: ends } : part,
  );
}

function endsOf(parts: readonly Part[]): string[] {
  const nodes = parts.filter(({ section }) => section !== 'deliver');
  return nodes.map(({ name }) => name).filter((name) => !nodes.some(({ inputs }) => inputs.includes(name)));
}

function changed(text: string, change: (document: Document) => void): string {
  const document = parseDocument(text);
  change(document);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

function set(document: Document, path: readonly string[], value: unknown): void {
  // A part that is written as `*other` gets settings of its own, so that the other stays as it is.
  const owner = document.getIn(path.slice(0, -1), true);
  if (isAlias(owner)) document.setIn(path.slice(0, -1), document.createNode(owner.toJS(document)));
  if (value === undefined) document.deleteIn(path);
  else document.setIn(path, typeof value === 'object' ? document.createNode(value, { flow: true }) : value);
}

/** `trust` names inputs too. It loses those that go, unless `heirs` has a new name for them. */
function setInputs(document: Document, part: Part, inputs: readonly string[], heirs = new Map<string, string>()): void {
  const { section, name, inputKey, schema, settings } = part;
  set(document, [section, name, inputKey!], takesList(schema.properties![inputKey!]) ? inputs : inputs.at(-1));
  const trust = Object.entries(Object(settings?.trust));
  if (trust.every(([input]) => inputs.includes(input))) return;
  const kept = trust
    .map(([input, share]) => [heirs.get(input) ?? input, share] as const)
    .filter(([input]) => inputs.includes(input));
  set(document, [section, name, 'trust'], kept.length > 0 ? Object.fromEntries(kept) : undefined);
}

export const withSetting = (text: string, path: readonly string[], value: unknown): string =>
  changed(text, (document) => set(document, path, value));

/** A part that reads one input takes the last. */
export const withInputs = (text: string, part: Part, inputs: readonly string[]): string =>
  changed(text, (document) => setInputs(document, part, inputs));

/** Stages stand before the deliveries, in the order in which records flow. */
function addSection(document: Document, section: Section): void {
  document.delete(section);
  const { items } = document.contents as YAMLMap;
  const deliveries = items.findIndex(({ key }) => isScalar(key) && key.value === 'deliver');
  items.splice(deliveries < 0 ? items.length : deliveries, 0, document.createPair(section, {}));
}

/** The new part reads `input`, or else the end of the pipe. */
export function withPart(
  text: string,
  format: Schema,
  section: Section,
  kind: string,
  input?: string,
): { text: string; id: string } {
  const parts = partsOf(text, format);
  const name = freeName(kind, (wish) => parts.some((part) => part.name === wish));
  const schema = kindsOf(format, section).get(kind)!;
  const inputKey = schema.properties!.from ? 'from' : kind;
  const added = changed(text, (document) => {
    for (const part of parts)
      if (part.section === 'deliver' && part.inputs.length > 0) setInputs(document, part, part.inputs);
    if (!isMap(document.get(section))) addSection(document, section);
    document.setIn([section, name], document.createNode({ [kind]: '' }));
    const part = { section, name, inputKey, schema } as Part;
    if (section !== 'sources')
      setInputs(
        document,
        part,
        input ? [input] : endsOf(parts).slice(0, takesList(schema.properties![inputKey]) ? undefined : 1),
      );
  });
  return { text: added, id: `${section}/${name}` };
}

/** Those that read the part read `heirs` instead. */
function redirect(document: Document, parts: readonly Part[], { name, section }: Part, heirs: readonly string[]): void {
  const readers = section === 'deliver' ? [] : parts.filter(({ inputs }) => inputs.includes(name));
  for (const reader of readers)
    setInputs(
      document,
      reader,
      [...new Set(reader.inputs.flatMap((input) => (input === name ? heirs : input)))],
      new Map(heirs.length === 1 ? [[name, heirs[0]!]] : []),
    );
}

export function withoutPart(text: string, parts: readonly Part[], part: Part): string {
  return changed(text, (document) => {
    redirect(document, parts, part, part.inputs);
    const isLast = parts.every((other) => other === part || other.section !== part.section);
    document.deleteIn(isLast ? [part.section] : [part.section, part.name]);
  });
}

export function withPartNamed(text: string, parts: readonly Part[], part: Part, name: string): string {
  return changed(text, (document) => {
    redirect(document, parts, part, [name]);
    const section = document.get(part.section);
    const entry = isMap(section)
      ? section.items.find(({ key }) => isScalar(key) && key.value === part.name)
      : undefined;
    if (isScalar(entry?.key)) entry.key.value = name;
  });
}
