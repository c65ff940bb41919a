// The XML designer's view: an element for each visible instance.
import { escapeXml, xmlName } from '../../../page/markup.js';
import { isEmpty, isFields } from '../../../records/record.js';
import { looseModel, type XmlModel } from '../../declarations/xml-model.js';
import type { Extraction } from '../../extractor.js';
import { visibleChildrenOf, type Pattern, type Patterns } from '../program/patterns.js';
import type { Shape } from '../program/shape.js';
import { contentOf, fillHoles, type Walk, type WholeItem } from './holes.js';
import { isKept } from './keep.js';
import { defaultOf } from './values.js';

/** The element for a label's value, or a post's place. Its attribute `name` says which. */
const IMPLIED = 'field';
const TRACES = ['page', 'xpath', 'line', 'rule'];

const implies = ({ options, isThread }: Pattern): boolean => isThread || Boolean(options.labels);

function attributesOf(values: Readonly<Record<string, unknown>>): string {
  return Object.entries(values)
    .map(([name, value]) => (value === undefined || value === null ? '' : ` ${name}="${escapeXml(String(value))}"`))
    .join('');
}

export function* walkXml(root: Extraction, patterns: Patterns): Walk<string, void> {
  const { entries, raw, provenance } = contentOf(root);
  const childPatterns = patterns.all.map((pattern) => visibleChildrenOf([pattern]));

  /** With the defaults added, or nothing if a required one is missing or `keep` drops them. */
  function childrenOf(pattern: Pattern, items: readonly WholeItem[]): WholeItem[] | undefined {
    let children = [...items];
    for (const { id, label, options } of childPatterns[pattern.id]!) {
      if (
        options.keep &&
        !isKept(
          options,
          items.filter((item) => patterns.all[item.pattern]!.label === label),
        )
      )
        return undefined;
      const isPresent = ({ pattern, value }: WholeItem): boolean =>
        patterns.all[pattern]!.label === label && (value === undefined || !isEmpty(value));
      if ((options.default === undefined && !options.required) || children.some(isPresent)) continue;
      if (options.default === undefined) return undefined;
      children = [
        ...children.filter((child) => child.pattern !== id),
        { pattern: id, rule: -1, value: defaultOf(options, raw) },
      ];
    }
    return children;
  }

  function elementOf(
    { pattern: id, value, origin, children: items = [], implied = [], name: label }: WholeItem & { name?: string },
    indent: string,
    source?: string,
  ): string | undefined {
    const pattern = patterns.all[id]!;
    const children = label === undefined ? childrenOf(pattern, items) : [];
    if (!children && id > 0) return undefined;
    const name = label === undefined ? xmlName(pattern.label) : IMPLIED;
    const { amount, currency } = isFields(value) ? value : { amount: value, currency: undefined };
    const text = escapeXml(String(amount ?? ''));
    const start =
      name +
      attributesOf({
        name: label,
        currency,
        page: origin?.page ?? source,
        xpath: origin?.xpath,
        line: origin?.line,
        rule: origin?.rule,
      });
    // Beside text, indentation would become part of it.
    const [inner, outer] = text === '' && indent !== '' ? [`${indent}  `, indent] : ['', ''];
    const elements = [...(children ?? []), ...implied].flatMap((child) => elementOf(child, inner) ?? []);
    if (text === '' && elements.length === 0) return `<${start}/>`;
    return `<${start}>${text}${elements.map((element) => inner + element).join('')}${elements.length > 0 ? outer : ''}</${name}>`;
  }

  const children = yield* fillHoles(entries, root, patterns.all);
  yield elementOf({ pattern: 0, rule: -1, children }, '\n', provenance ? root.source : undefined)!;
}

/** Instances stand in document order, so any order of children is valid. */
export function xmlModelOf(patterns: Patterns, { valued }: Shape): XmlModel {
  const implied = { name: IMPLIED, attributes: ['name', 'currency', ...TRACES], children: [], hasText: true };
  return looseModel([
    ...patterns.all
      .filter((pattern) => pattern === patterns.document || !pattern.hidden)
      .map((pattern) => ({
        name: xmlName(pattern.label),
        attributes: [...(pattern.options.type === 'money' ? ['currency'] : []), ...TRACES],
        children: [
          ...visibleChildrenOf([pattern]).map(({ label }) => xmlName(label)),
          ...(implies(pattern) ? [IMPLIED] : []),
        ],
        hasText: valued.has(pattern) || pattern.options.default !== undefined,
      })),
    ...(patterns.all.some(implies) ? [implied] : []),
  ]);
}
