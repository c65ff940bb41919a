// How a nested string list fits a template: short lists are padded, and a string counts as a list of one.
import { counted } from '../../syntax/counted.js';
import { quote, WrapsmithError } from '../../syntax/problem.js';
import { placeAt, type Source } from '../../syntax/source.js';
import { nslOf, type Found, type Leaf } from './nsl.js';
import type { Template } from './template.js';

export class Fitter {
  private readonly source: Source;
  private readonly pageName: string;

  constructor(source: Source, pageName: string) {
    this.source = source;
    this.pageName = pageName;
  }

  leaf(template: Template, found: Found): Leaf | null {
    if (!Array.isArray(found)) return found;
    throw this.misfit(template, found, 'one string', 'Make it a list or a record, or narrow the index of its rule');
  }

  items({ flatten }: Template & { kind: 'list' }, found: Found): Found[] {
    if (!Array.isArray(found)) return found ? [found] : [];
    return (found as unknown[]).flat(flatten) as Found[];
  }

  members(template: Template & { kind: 'record' }, found: Found): Found[] {
    const members = Array.isArray(found) ? found : [found];
    const { length } = template.parts;
    if (members.length <= length) return template.parts.map((_, position) => members[position] ?? null);
    throw this.misfit(template, members, counted(length, 'item'), 'Give it a part for each item');
  }

  private misfit({ name, start }: Template, list: Found[], wanted: string, remedy: string): WrapsmithError {
    const sample = quote(JSON.stringify(nslOf(list.slice(0, 5))).replaceAll('"', "'"));
    return new WrapsmithError({
      code: 'template-misfit',
      at: placeAt(this.source, start),
      cause: `"${name}" takes ${wanted}, but on ${this.pageName} it gets a list of ${list.length}: ${sample}`,
      remedy,
    });
  }
}
