import { escapeXml, XML_DECLARATION } from '../../page/markup.js';
import { quote } from '../../syntax/problem.js';
import type { DataRecord, RecordStream } from '../record.js';
import { lexicalForm } from '../schema/xml.js';
import type { AccuracyReport, Grade, RecordOutcome } from './report.js';

const MOST_LISTED = 20;

const gradeText = ({ accuracy, result }: Grade): string => `${accuracy.toFixed(3)} ${result}`;
const shown = (text: string | null): string => (text === null ? 'nothing' : quote(text));

function faultsOf(outcome: RecordOutcome): string[] {
  const { page, record, found, fields } = outcome;
  const name = `${page === null ? '' : `${page}, `}record ${record}`;
  if (!found)
    return [
      `${name}: NOT FOUND, expected ${shown(
        fields
          .map(({ expected }) => expected)
          .filter(Boolean)
          .join(', '),
      )}`,
    ];
  const lines = fields
    .filter(({ result }) => result !== 'CORRECT')
    .map(
      (value) => `  ${value.field}: ${value.result}, expected ${shown(value.expected)}, found ${shown(value.found)}`,
    );
  return lines.length > 0 ? [[`${name}: ${gradeText(outcome)}`, ...lines].join('\n')] : [];
}

/** For people: the faulty records, then each field, then the run. */
export function reportText(report: AccuracyReport): string {
  const { records, fields, unexpected } = report;
  const faults = [
    ...records.flatMap(faultsOf),
    ...unexpected.map(
      ({ _source = '', ...rest }) => `${lexicalForm(_source)}: unexpected record ${shown(lexicalForm(rest))}`,
    ),
  ];
  const more =
    faults.length > MOST_LISTED ? [`… and ${faults.length - MOST_LISTED} more, which --format json lists`] : [];
  const width = Math.max(...fields.map(({ field }) => field.length));
  const parts = [
    [...faults.slice(0, MOST_LISTED), ...more],
    fields.map(
      (grade) =>
        `${grade.field.padEnd(width)}  ${gradeText(grade).padEnd(13)}  ${grade.correct} of ${grade.of} correct`,
    ),
    [`Accuracy: ${gradeText(report)}`],
  ];
  return `${parts
    .map((lines) => lines.join('\n'))
    .filter(Boolean)
    .join('\n\n')}\n`;
}

/** The paper's form. */
export function reportXml(report: AccuracyReport): string {
  const attributes = (values: Record<string, string | number | null>): string =>
    Object.entries(values)
      .map(([name, value]) => (value === null ? '' : ` ${name}="${escapeXml(String(value))}"`))
      .join('');
  const elements = report.records.flatMap(({ page, record, found, accuracy, result, fields }) => [
    `  <element${attributes({ page, record, found: found ? 'YES' : 'NO', accuracy, result })}>`,
    ...fields.map(({ field, ...rest }) => `    <attribute${attributes({ name: field, ...rest })}/>`),
    '  </element>',
  ]);
  const { accuracy, result, unexpected } = report;
  const root = `<TestResult${attributes({ accuracy, result, unexpected: unexpected.length })}>`;
  return XML_DECLARATION + [root, ...elements, '</TestResult>\n'].join('\n');
}

/** A row for each expected value. */
export function reportRows({ records }: AccuracyReport): RecordStream {
  return {
    columns: ['page', 'record', 'field', 'expected', 'found', 'accuracy', 'result'].map((name) => ({ name })),
    records: records.flatMap(({ page, record, fields }) =>
      fields.map((value): DataRecord => ({ page, record, ...value })),
    ),
  };
}
