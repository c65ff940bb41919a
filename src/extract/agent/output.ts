// From what the agent emitted to records that are valid against the DTD.
import { isEmptyValue, missingFields } from '../../records/clean/accept.js';
import { isFields, setField, type DataRecord, type Fields, type Provenance, type Value } from '../../records/record.js';
import type { Schema, SchemaField } from '../../records/schema/schema.js';
import { lexicalForm } from '../../records/schema/xml.js';
import { quote, WrapsmithError } from '../../syntax/problem.js';
import { ENGLISH_MONTHS } from '../../values/dates/calendar-names.js';
import type { Found, Situation } from './situation.js';

/** Gives what is wrong with a record, if anything. */
export type Validate = (record: Fields) => string | undefined;

const ISO_DAY = /^(\d{4})-(\d\d)-(\d\d)/;

export function recordsOf(situation: Situation, { fields }: Schema, validate: Validate): DataRecord[] {
  const { emitted, page, options } = situation;
  const lengths = new Set([...emitted.values()].filter(Array.isArray).map(({ length }) => length));
  if (lengths.size > 1) {
    throw new WrapsmithError({
      code: 'uneven-columns',
      cause: `the emitted columns have ${[...lengths].join(' and ')} rows, so they cannot be paired`,
      remedy: 'Take all of them from one table or list',
    });
  }
  const [rowCount = 1] = lengths;
  const findings = fields.map(({ name }) => emitted.get(name.toLowerCase()));
  return Array.from({ length: rowCount }, (_, row) =>
    findings.map((finding) => (Array.isArray(finding) ? finding[row] : finding)),
  ).flatMap((found, row) => {
    const record: DataRecord = {};
    fields.forEach((field, at) => setField(record, field.name, shaped(found[at]?.value ?? null, field)));
    const [missing] = missingFields(fields, record);
    const fault = missing === undefined ? validate(record) : `it has no valid ${missing}`;
    if (fault === undefined) {
      return Object.assign(
        record,
        { _source: page.source },
        options.provenance && { _provenance: provenanceOf(fields, found) },
      );
    }
    const first = found.find((cell) => cell?.origin?.text)?.origin;
    situation.warn(
      { code: 'dropped-row', cause: `row ${row + 1}${first ? `, ${quote(first.text)},` : ''} is left out: ${fault}` },
      first?.line,
    );
    return [];
  });
}

/** A date or an object fills the children of its field that have the names of its parts. */
function shaped(value: Value, field: SchemaField): Value {
  if (field.many) {
    const items = (Array.isArray(value) ? value : [value]).map((item) => shaped(item, { ...field, many: false }));
    return items.filter((item) => item !== null);
  }
  if (isEmptyValue(value)) return null;
  if (!field.children) return typeof value === 'object' ? lexicalForm(value) : value;
  const parts = new Map(Object.entries(partsOf(value)).map(([name, part]) => [name.toLowerCase(), part]));
  const partFor = ({ name, as }: SchemaField): Value =>
    as === 'text' ? (parts.get('amount') ?? value) : (parts.get(name.toLowerCase()) ?? null);
  return Object.fromEntries(field.children.map((child) => [child.name, shaped(partFor(child), child)]));
}

function partsOf(value: Value): Fields {
  if (isFields(value)) return value;
  const [, year, month, day] = ISO_DAY.exec(lexicalForm(value)) ?? [];
  return year ? { day: Number(day), month: ENGLISH_MONTHS[Number(month) - 1] ?? null, year: Number(year) } : {};
}

function provenanceOf(fields: readonly SchemaField[], found: readonly (Found | undefined)[]): Provenance {
  return Object.fromEntries(fields.flatMap(({ name }, at) => (found[at]?.origin ? [[name, found[at].origin]] : [])));
}
