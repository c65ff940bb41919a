import { DtdValidator, XmlDtd, XsdValidator, type XmlDocument } from 'libxml2-wasm';
import type { Problem } from '../../syntax/problem.js';
import { parseDocument, problemsIn } from './libxml.js';
import type { Schema } from './schema.js';

type Grammar = NonNullable<Schema['grammar']>;

/** `owner` must outlive the validator, which points into it. Both are freed when the grammar is collected. */
const compiled = new WeakMap<Grammar, { validator: DtdValidator | XsdValidator; owner: XmlDtd | XmlDocument }>();

function validatorOf(grammar: Grammar): DtdValidator | XsdValidator {
  if (!compiled.has(grammar)) {
    const { language, source } = grammar;
    const owner = language === 'dtd' ? XmlDtd.fromString(source.text) : parseDocument(source.text);
    const validator = owner instanceof XmlDtd ? new DtdValidator(owner) : XsdValidator.fromDoc(owner);
    compiled.set(grammar, { validator, owner });
  }
  return compiled.get(grammar)!.validator;
}

export function violationsOf(grammar: Grammar, xml: string): Problem[] {
  let document: XmlDocument | undefined;
  try {
    document = parseDocument(xml);
    validatorOf(grammar).validate(document);
    return [];
  } catch (error) {
    const at = { file: grammar.source.file };
    return problemsIn(error, { ...at, text: xml }, 'invalid-xml').map((problem) => ({ ...problem, at }));
  } finally {
    document?.dispose();
  }
}
