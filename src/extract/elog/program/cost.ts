import { directivesOf, type ElementPath, type Program, type Rule } from '../syntax/ast.js';

const READS_TEXT = /contains\(/i;

function isPlainPath({ steps, attributes }: ElementPath): boolean {
  return (
    steps.every((step) => !('query' in step) || (step.kind === 'css' && !READS_TEXT.test(step.query.text))) &&
    attributes.every(({ name, mode }) => mode !== 'regvar' && name !== 'elementtext')
  );
}

function isPlainRule({ extraction, conditions }: Rule): boolean {
  if (conditions.length > 0) return false;
  if (extraction?.kind === 'subelem') return isPlainPath(extraction.path);
  return extraction?.kind === 'subatt' || extraction?.kind === 'getDocument';
}

/** Whether each rule only walks the subtree of its parent, with no condition and no regular expression. */
export function onlyWalks(program: Program): boolean {
  const readsText = directivesOf(program, 'field').some(
    ({ options }) => options.replacements?.length || options.labels,
  );
  return !readsText && program.rules.every(isPlainRule);
}
