// From regions to values. A pattern's regions are read together, so that they settle one spelling between them.
import { cellOf } from '../../../page/cell.js';
import { markdownOf } from '../../../page/markdown.js';
import { cleanHtml, escapeHtml } from '../../../page/markup.js';
import { xpathOf } from '../../../page/node-path.js';
import type { Page } from '../../../page/page.js';
import { originOf } from '../../../records/origin.js';
import type { Origin, Value } from '../../../records/record.js';
import { readColumn, type Cell, type Reading, type ValueType } from '../../../values/column.js';
import { withoutNoise } from '../../../values/numbers/digits.js';
import type { ExtractOptions } from '../../extractor.js';
import { hostOf, placeOnPage } from '../instance-base.js';
import type { Region } from '../matching/region.js';
import type { Pattern } from '../program/patterns.js';
import { addressIn } from '../rules/requests.js';
import type { FieldOptions } from '../syntax/ast.js';
import type { Unread } from './items.js';

const MACHINE_ATTRIBUTES = ['@content', '@datetime'];

export function isValueType(type: FieldOptions['type']): type is ValueType {
  return type === 'number' || type === 'money' || type === 'date' || type === 'duration';
}

function replaced(text: string, { replacements }: FieldOptions): string {
  return replacements?.length
    ? replacements.reduce((result, [regex, by]) => result.replace(regex, by), text).trim()
    : text;
}

function scaled({ value, problem }: Reading, factor: number): Reading {
  const times = (number: number): number => withoutNoise(number * factor);
  if (typeof value === 'number') return { value: times(value), problem };
  return { value: value && typeof value === 'object' ? { ...value, amount: times(value.amount) } : value, problem };
}

function cellIn(region: Region, options: FieldOptions): Cell {
  // A replacement is written against the text that --raw shows.
  if (options.replacements?.length) return { text: replaced(region.text, options) };
  if (region.hasNodes) return cellOf(region.scope.page.tree, region.first, region.last);
  return { text: region.text, machine: MACHINE_ATTRIBUTES.includes(region.part) };
}

function textIn(region: Region, { type }: FieldOptions, raw: boolean | undefined): string | undefined {
  const { scope, first, last, hasNodes } = region;
  if (type === 'url' || type === 'file') return addressIn(region);
  if (type === 'markdown' && hasNodes && !raw) return markdownOf(scope.page, first, last);
  if (type === 'html' && !raw) return hasNodes ? cleanHtml(scope.page, first, last) : escapeHtml(region.text);
  return region.text;
}

/** A field's text before it is typed. */
export function rawValueOf(region: Region, options: FieldOptions): string | undefined {
  const text = textIn(region, options, true);
  return text && replaced(text, options);
}

/** Reads regions as one column of a field. `locale` is the run's, which outranks the field's. */
export function readRegions(
  type: ValueType,
  regions: readonly Region[],
  options: FieldOptions,
  page: Page,
  locale?: string,
): Reading[] {
  const hints = {
    locale: locale ?? options.locale,
    language: page.language,
    now: page.fetchedAt ? new Date(page.fetchedAt) : undefined,
  };
  const readings = readColumn(
    type,
    regions.map((region) => cellIn(region, options)),
    hints,
  );
  const { scale } = options;
  return scale === undefined ? readings : readings.map((reading) => scaled(reading, scale));
}

export function readValues(
  { label, options }: Pick<Pattern, 'label' | 'options'>,
  { items, regions }: Unread,
  page: Page,
  { raw, locale }: ExtractOptions,
): void {
  if (raw || !isValueType(options.type)) {
    for (let index = 0; index < items.length; index++) {
      const text = textIn(regions[index]!, options, raw);
      items[index]!.value = text === undefined ? null : replaced(text, options);
    }
    return;
  }
  if (items.length === 0) return;
  readRegions(options.type, regions, options, page, locale).forEach(({ value, problem }, index) => {
    const item = items[index]!;
    item.value = value as Value;
    if (problem)
      item.problem = { ...problem, at: placeOnPage(regions[index]!), cause: `in "${label}", ${problem.cause}` };
  });
}

/** A field's `default`, in the field's type if it is one. */
export function defaultOf({ default: text, type, locale }: FieldOptions, raw: boolean): Value | undefined {
  if (text === undefined || raw || !isValueType(type)) return text;
  return (readColumn(type, [{ text }], { locale })[0]!.value as Value) ?? text;
}

export function originIn(region: Region, rule: string): Origin {
  const host = hostOf(region);
  const { page } = host.scope;
  const origin = originOf(page, host.first, region.text);
  const end = host.kind === 'run' ? page.tree.sourceSpan(host.last)?.[1] : undefined;
  if (end !== undefined) origin.end = end;
  if (host.part.startsWith('@')) origin.xpath += `/${host.part}`;
  if (host !== region && region.scope.page.tree.kind === 'json')
    origin.jsonPath = xpathOf(region.scope.page.tree, region.first);
  origin.rule = rule;
  return origin;
}
