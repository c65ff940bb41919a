// Puts new sheets into a workbook that is there. Its other parts stay as they are, whichever program wrote them.
import { posix } from 'node:path';
import { decodeXML } from 'entities/decode';
import { strFromU8, strToU8, unzipSync, zipSync, type Unzipped } from 'fflate';
import { escapeXml } from '../../page/markup.js';
import { WrapsmithError } from '../../syntax/problem.js';
import { RELATIONSHIPS } from './xlsx-sheet.js';

/** Both workbooks are held in memory. */
const MOST_UNPACKED_BYTES = 500e6;
const [WORKBOOK, LINKS, STYLES, TYPES] = [
  'xl/workbook.xml',
  'xl/_rels/workbook.xml.rels',
  'xl/styles.xml',
  '[Content_Types].xml',
];

const tagsIn = (xml: string, name: string): string[] => xml.match(new RegExp(`<${name}\\s[^>]*>`, 'g')) ?? [];
const attributeOf = (tag: string, name: string): string =>
  decodeXML(new RegExp(`\\s${name}=(["'])(.*?)\\1`).exec(tag)?.[2] ?? '');

class Parts {
  readonly files: Unzipped;

  constructor(bytes: Uint8Array) {
    let size = 0;
    this.files = unzipSync(bytes, {
      filter({ originalSize }) {
        if ((size += originalSize) > MOST_UNPACKED_BYTES) throw new Error('it is too large');
        return true;
      },
    });
  }

  text(path: string): string {
    if (!this.files[path]) throw new Error(`it lacks ${path}`);
    return strFromU8(this.files[path]);
  }

  edit(path: string, change: (xml: string) => string): void {
    this.files[path] = strToU8(change(this.text(path)));
  }

  /** Adds `xml` at the end of the first `element`. */
  append(path: string, element: string, xml: string): void {
    const [text, end] = [this.text(path), `</${element}>`];
    if (!text.includes(end)) throw new Error(`${path} has no ${element}`);
    this.files[path] = strToU8(text.replace(end, () => xml + end));
  }

  /** The path of each sheet, by its name. */
  sheets(): [name: string, path: string][] {
    const targets = new Map(
      tagsIn(this.text(LINKS), 'Relationship').map((tag) => [attributeOf(tag, 'Id'), attributeOf(tag, 'Target')]),
    );
    return tagsIn(this.text(WORKBOOK), 'sheet').map((tag) => [
      attributeOf(tag, 'name'),
      posix.resolve('/xl', targets.get(attributeOf(tag, '\\w+:id')) ?? '').slice(1),
    ]);
  }
}

/** The `old` workbook, with the sheets of `fresh` added, or put in place of those of the same names. */
export function mergeWorkbooks(old: Uint8Array, fresh: Uint8Array, file: string): Uint8Array {
  try {
    const [kept, added] = [new Parts(old), new Parts(fresh)];
    const firstStyle = addStyles(kept, added.text(STYLES));
    for (const [name, source] of added.sheets()) {
      const known = kept.sheets().find(([other]) => other.toLowerCase() === name.toLowerCase());
      const path = known?.[1] ?? addSheet(kept, name);
      kept.files[path] = strToU8(
        added.text(source).replace(/(?<=<c r="\w+" s=")\d+/g, (style) => String(firstStyle + Number(style))),
      );
      // Its drawings and tables belonged to the old cells.
      Reflect.deleteProperty(kept.files, `${posix.dirname(path)}/_rels/${posix.basename(path)}.rels`);
    }
    recalculateOnOpening(kept);
    return zipSync(kept.files, { level: 3, mtime: new Date(2000, 0, 1) });
  } catch (error) {
    const cause = `a sheet cannot be added to this workbook, because ${(error as Error).message}`;
    const remedy = 'Write to another file, or leave out --table to replace this one';
    throw new WrapsmithError({ code: 'bad-workbook', at: { file }, cause, remedy });
  }
}

function addSheet(parts: Parts, name: string): string {
  let id = 1 + Math.max(0, ...tagsIn(parts.text(WORKBOOK), 'sheet').map((tag) => Number(attributeOf(tag, 'sheetId'))));
  while (parts.files[`xl/worksheets/sheet${id}.xml`] || parts.text(LINKS).includes(`"sheet${id}"`)) id++;
  const target = `worksheets/sheet${id}.xml`;
  parts.append(
    WORKBOOK,
    'sheets',
    `<sheet xmlns:r="${RELATIONSHIPS}" name="${escapeXml(name)}" sheetId="${id}" r:id="sheet${id}"/>`,
  );
  parts.append(
    LINKS,
    'Relationships',
    `<Relationship Id="sheet${id}" Type="${RELATIONSHIPS}/worksheet" Target="${target}"/>`,
  );
  const type = 'application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml';
  parts.append(TYPES, 'Types', `<Override PartName="/xl/${target}" ContentType="${type}"/>`);
  return `xl/${target}`;
}

/** Adds the cell styles of `ours`, with the font and the formats that they name, and gives the place of the first. */
function addStyles(parts: Parts, ours: string): number {
  if (parts.text(STYLES) === ours) return 0;
  // Days would be counted from another start.
  if (/date1904="(?:1|true)"/.test(parts.text(WORKBOOK))) throw new Error('it has the calendar of 1904');
  parts.edit(STYLES, (xml) =>
    xml.includes('</numFmts>')
      ? xml
      : xml.replace(/<numFmts[^>]*\/>/, '').replace(/<styleSheet[^>]*>/, '$&<numFmts count="0"></numFmts>'),
  );
  const add = (list: string, item: string, xml: string): number => {
    const [, inside = ''] = new RegExp(`<${list}[\\s>](.*?)</${list}>`, 's').exec(parts.text(STYLES)) ?? [];
    const countIn = (text: string): number => text.split(new RegExp(`<${item}[\\s/>]`)).length - 1;
    if (inside.includes(xml)) return countIn(inside.slice(0, inside.indexOf(xml)));
    parts.append(STYLES, list, xml);
    parts.edit(STYLES, (text) =>
      text.replace(new RegExp(`(?<=<${list}\\s[^>]*?count=")\\d+`), String(countIn(inside + xml))),
    );
    return countIn(inside);
  };
  const bold = add('fonts', 'font', /<font><b\/>.*?<\/font>/.exec(ours)![0]);
  const formats = new Map<string, string>();
  for (const tag of tagsIn(ours, 'numFmt')) {
    const present = tagsIn(parts.text(STYLES), 'numFmt');
    const same = present.find((other) => attributeOf(other, 'formatCode') === attributeOf(tag, 'formatCode'));
    const free = String(1 + Math.max(163, ...present.map((other) => Number(attributeOf(other, 'numFmtId')))));
    formats.set(attributeOf(tag, 'numFmtId'), same ? attributeOf(same, 'numFmtId') : free);
    if (!same) add('numFmts', 'numFmt', tag.replace(/\d+/, free));
  }
  const styles = /<cellXfs[^>]*>(.*)<\/cellXfs>/.exec(ours)![1]!;
  return add(
    'cellXfs',
    'xf',
    styles.replace('fontId="1"', `fontId="${bold}"`).replace(/(?<=numFmtId=")\d+/g, (id) => formats.get(id) ?? id),
  );
}

/** Formulas on other sheets may read the new cells, and the stored order of calculation may name the old. */
function recalculateOnOpening(parts: Parts): void {
  Reflect.deleteProperty(parts.files, 'xl/calcChain.xml');
  for (const path of [LINKS, TYPES]) parts.edit(path, (xml) => xml.replace(/<[^<>]*calcChain[^<>]*\/>/, ''));
  parts.edit(WORKBOOK, (xml) => xml.replace(/<calcPr\b(?![^>]*fullCalcOnLoad)/, '$& fullCalcOnLoad="1"'));
}
