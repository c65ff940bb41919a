import { isEmptyValue, missingFields } from '../../records/clean/accept.js';
import { cleanColumn, type Cleaned, type CleaningStep } from '../../records/clean/clean.js';
import type { Ontology, Term } from '../../records/ontology/ontology.js';
import { getField, isFields, setField, type Fields, type Value } from '../../records/record.js';
import type { SchemaField } from '../../records/schema/schema.js';
import { lexicalForm } from '../../records/schema/xml.js';
import { isBlank, type Cell, type LocaleHints } from '../../values/column.js';
import { isMoney } from './agreement.js';

interface Context {
  readonly ontology?: Ontology;
  readonly hints: LocaleHints;
}

const NO_STEPS: readonly CleaningStep[] = [];
const NOTHING: Cleaned = { value: null, steps: NO_STEPS };

function cellOf(value: Value, field: SchemaField): Cell {
  if (field.type === 'number' && isMoney(value)) return { text: String(value.amount), machine: true };
  const text = lexicalForm(value);
  return { text: isBlank(text) ? '' : text, machine: typeof value === 'number' };
}

function gather(value: Value, parts: readonly Cleaned[]): Cleaned {
  const steps: CleaningStep[] = parts.flatMap((part) => part.steps);
  return { value: isEmptyValue(value) ? null : value, steps, problem: parts.find((part) => part.problem)?.problem };
}

/** Cleans one source's values of a field of the schema, through its lists and children. */
export function cleanBySchema(values: readonly Value[], field: SchemaField, context: Context): Cleaned[] {
  if (field.many) {
    const lists = values.map((value) => (Array.isArray(value) ? value : [value]));
    const cleaned = cleanBySchema(lists.flat(), { ...field, many: false }, context).values();
    return lists.map((list) => {
      const parts = list.map(() => cleaned.next().value!);
      return gather(
        parts.map(({ value }) => value).filter((value) => value !== null),
        parts,
      );
    });
  }
  const { children } = field;
  if (!children) {
    return cleanColumn(
      values.map((value) => cellOf(value, field)),
      field,
      context.ontology?.term(field.name),
      context.hints,
    );
  }
  const partOf = (value: Value, { name, as }: SchemaField): Value =>
    isFields(value) ? getField(value, as === 'text' && isMoney(value) ? 'amount' : name) : as === 'text' ? value : null;
  const columns = children.map((child) =>
    cleanBySchema(
      values.map((value) => partOf(value, child)),
      child,
      context,
    ),
  );
  return values.map((written, row) => {
    if (isEmptyValue(written)) return NOTHING;
    const value: Fields = {};
    children.forEach(({ name }, at) => setField(value, name, columns[at]![row]!.value));
    const [missing] = isFields(written) || !isEmptyValue(value) ? missingFields(children, value) : [children[0]!.name];
    if (missing === undefined)
      return gather(
        value,
        columns.map((column) => column[row]!),
      );
    return {
      value: null,
      steps: [{ step: 'discard', result: null }],
      problem: { code: 'misfit', cause: `its part "${missing}" is empty` },
    };
  });
}

/** With no schema, values keep their types. Only texts that the ontology has a term for are cleaned. */
export function cleanFreely(values: readonly Value[], name: string, term?: Term): Cleaned[] {
  const field: SchemaField = { name, type: 'text', xsdType: 'string', required: false, as: 'attribute' };
  return values.map((value) => {
    if (typeof value !== 'string') return isEmptyValue(value) ? NOTHING : { value, steps: NO_STEPS };
    if (isBlank(value)) return NOTHING;
    return term ? cleanColumn([{ text: value }], field, term)[0]! : { value: value.trim(), steps: NO_STEPS };
  });
}
