// The sections of a .w4f file.
import { FORM_TYPE } from '../../fetch/encoding.js';
import type { RequestTemplate } from '../../fetch/request.js';
import { Scanner } from '../../syntax/scanner.js';
import type { Source } from '../../syntax/source.js';
import { parseRule, type Rule } from './syntax.js';
import { parseElementTemplate, parseSchema, type Template } from './template.js';

export interface W4fFile {
  readonly rules: Rule[];
  mapping?: Template;
  schema?: Template;
  request?: RequestTemplate;
}

const SECTION = /(?:EXTRACTION_RULES|XML_MAPPING|SCHEMA|RETRIEVAL_RULES)\b/iy;
const RETRIEVAL_REMEDY = 'Write METHOD: GET; URL: "https://…"; or PARAM: "name" = "value";';

function endsSection(scanner: Scanner): boolean {
  // A rule may be named like a section.
  return scanner.atEnd || (scanner.sees(SECTION) && !scanner.sees(/\w+\s*=/y));
}

function endStatement(scanner: Scanner): void {
  if (!endsSection(scanner)) scanner.expect(';', 'End each rule with a semicolon');
}

/** Turns `$name$` into the `{name}` of request templates. */
function parseRequestText(scanner: Scanner): string {
  const text = scanner.acceptString();
  if (text === undefined) throw scanner.unexpected('a string', RETRIEVAL_REMEDY);
  return text.replace(/\$([\p{L}_][\p{L}\p{N}_]*)\$|(?<!\$)\{[\p{L}_][\p{L}\p{N}_]*\}/gu, (whole, name?: string) =>
    name ? `{${name}}` : `{${whole}}`,
  );
}

/** Encodes all but the placeholders, whose values are encoded when they are filled in. */
function encoded(text: string): string {
  const pieces = text.split(/(\$?\{+[\p{L}\p{N}_]+\}+)/u);
  return pieces.map((piece, at) => (at % 2 ? piece : new URLSearchParams({ '': piece }).toString().slice(1))).join('');
}

function parseRetrieval(scanner: Scanner, start: number): RequestTemplate {
  let [method, url] = ['GET', ''];
  const fields: string[] = [];
  while (!endsSection(scanner)) {
    const keyword = ['METHOD', 'URL', 'PARAM'].find((word) => scanner.acceptWord(word, true));
    if (!keyword) throw scanner.unexpected('METHOD, URL or PARAM', RETRIEVAL_REMEDY);
    scanner.expect(':', RETRIEVAL_REMEDY);
    if (keyword === 'URL') url = parseRequestText(scanner);
    else if (keyword === 'PARAM') {
      const name = parseRequestText(scanner);
      scanner.expect('=', RETRIEVAL_REMEDY);
      fields.push(`${encoded(name)}=${encoded(parseRequestText(scanner))}`);
    } else {
      const word = ['GET', 'POST'].find((each) => scanner.acceptWord(each, true));
      if (!word) throw scanner.unexpected('GET or POST', RETRIEVAL_REMEDY);
      method = word;
    }
    endStatement(scanner);
  }
  if (!url) throw scanner.error('no-address', 'these retrieval rules name no URL', RETRIEVAL_REMEDY, start);
  const query = fields.join('&');
  if (method === 'POST') return { url, method, body: query, headers: { 'content-type': FORM_TYPE } };
  return { url: query ? url + (url.includes('?') ? '&' : '?') + query : url };
}

export function parseW4f(source: Source): W4fFile {
  const scanner = new Scanner(source, '//');
  const file: W4fFile = { rules: [] };
  const seen = new Set<string>();
  while (!scanner.atEnd) {
    const start = scanner.offset;
    const section = scanner.accept(SECTION)?.toUpperCase();
    if (!section)
      throw scanner.unexpected('a section', 'Start with EXTRACTION_RULES, XML_MAPPING, SCHEMA or RETRIEVAL_RULES');
    if (seen.has(section)) throw scanner.error('repeated-section', `${section} is given twice`, 'Merge the two', start);
    seen.add(section);
    if (section === 'RETRIEVAL_RULES') file.request = parseRetrieval(scanner, start);
    else if (section === 'EXTRACTION_RULES') {
      do {
        const rule = parseRule(scanner);
        if (rule.name && file.rules.some(({ name }) => name === rule.name)) {
          throw scanner.error('repeated-name', `two rules are named "${rule.name}"`, 'Rename one', rule.start);
        }
        file.rules.push(rule);
        endStatement(scanner);
      } while (!endsSection(scanner));
    } else {
      if (section === 'SCHEMA') file.schema = parseSchema(scanner);
      else file.mapping = parseElementTemplate(scanner);
      endStatement(scanner);
    }
  }
  if (file.rules.length > 0) return file;
  throw scanner.error('no-rules', 'this wrapper has no rules', 'Add, for example: EXTRACTION_RULES html->h1.txt;', 0);
}
