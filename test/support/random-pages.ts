import fc from 'fast-check';

export const TAGS = ['div', 'span', 'b', 'ul'];

const { node } = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 4, depthIdentifier: 'page' },
    fc.constantFrom('x', '<b></b>'),
    {
      arbitrary: fc.tuple(fc.constantFrom(...TAGS), tie('children')).map(([tag, inner]) => `<${tag}>${inner}</${tag}>`),
      weight: 5,
    },
    tie('children').map((inner) => `<table><tbody><tr><td>${inner}</td></tr></tbody></table>`),
  ),
  children: fc.array(tie('node'), { maxLength: 3 }).map((nodes) => nodes.join('')),
}));

/** Small documents that HTML and XML parsers read as the same tree. */
export const randomPages = fc
  .array(node, { minLength: 1, maxLength: 3 })
  .map((nodes) => `<html><head></head><body>${nodes.join('')}</body></html>`);
