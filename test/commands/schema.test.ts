import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DtdValidator, XmlDocument, XmlDtd, XsdValidator } from 'libxml2-wasm';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { schema } from '../../src/commands/schema.js';
import { folderWith, root, wrapsmith } from '../support/cli.js';

const NESTED = `
@field price money one
@field tag many
@label item "Item"
item(S,X) <- document(_,S), subelem(S,css("li.product"),X).
price(S,X) <- item(_,S), subelem(S,css(".price"),X).
sign(S,X) <- price(_,S), subtext(S,\\var[Y],X), isCurrency(Y).
tag(S,X) <- item(_,S), subelem(S,?.span,X).
title(S,X) <- item(_,S), subelem(S,.h2,X).
link(S,X) <- title(_,S), subelem(S,.a,X).`;
const MONADIC = 'product(x) <- label_li(x). name(x) <- product(y), child(y,x), label_h2(x).';

describe.each([
  ['shop.elog', () => join(root, 'examples/shop.elog')],
  ['shop.w4f', () => join(root, 'examples/shop.w4f')],
  ['nested.elog', () => join(folderWith({ 'shop.elog': NESTED }), 'shop.elog')],
  ['names.mdl', () => join(folderWith({ 'shop.mdl': MONADIC }), 'shop.mdl')],
])('the output of %s', (_name, wrapperFile) => {
  const output = async (wrapper, format) =>
    (await wrapsmith(['run', wrapper, 'examples/shop/page-1.html', '--format', format])).stdout;

  test('is valid against its DTD and its XSD', async () => {
    const wrapper = wrapperFile();
    const xml = await output(wrapper, 'xml');
    const validators = [
      new DtdValidator(XmlDtd.fromString(await schema(wrapper, { as: 'dtd' }))),
      XsdValidator.fromDoc(XmlDocument.fromString(await schema(wrapper, { as: 'xsd' }))),
    ];
    const spoiled = xml.replace(/<\/[^<]+>\s*$/, '<stranger/>$&');
    for (const validator of validators) {
      validator.validate(XmlDocument.fromString(xml));
      expect(() => validator.validate(XmlDocument.fromString(spoiled))).toThrow();
    }
  });

  test('fits its JSON Schema and its TypeScript type', async () => {
    const wrapper = wrapperFile();
    const json = await output(wrapper, 'json');
    const validator = z.array(z.fromJSONSchema(JSON.parse(await schema(wrapper)))).nonempty();
    expect(validator.safeParse(JSON.parse(json)).error).toBeUndefined();
    expect(validator.safeParse([{}]).success).toBe(false);

    const file = join(folderWith(), 'records.ts');
    const types = await schema(wrapper, { as: 'ts' });
    writeFileSync(file, `${types}\nconst records: ShopRecord[] = ${json};\nconst none: ShopRecord = {};`);
    const program = ts.createProgram([file], { strict: true, lib: ['lib.es5.d.ts'], types: [] });
    const faults = program.getSemanticDiagnostics(program.getSourceFile(file));
    expect(faults.map(({ file: { text }, start, length }) => text.substr(start, length))).toEqual(['none']);
  });
});
