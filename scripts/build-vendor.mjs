// Copies into dist/vendor/ the few files that are read at run time from two large packages. The source finds them as `#vendor/`.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';

function copy(from, to, paths) {
  for (const path of paths)
    cpSync(`node_modules/${from}/${path}`, `dist/vendor/${to}/${path.split('/').at(-1)}`, { recursive: true });
}

copy('@duckduckgo/autoconsent', 'autoconsent', [
  'LICENSE',
  'dist/autoconsent.playwright.js',
  'rules/compact-rules.json',
]);
copy('pdfjs-dist', 'pdfjs', ['LICENSE', 'cmaps', 'standard_fonts']);

/** Throws where a new version no longer has what is to be replaced. */
function copyChanged(name, why, ...changes) {
  let text = readFileSync(`node_modules/pdfjs-dist/legacy/build/${name}`, 'utf8');
  for (const [old, replacement] of [...changes, [/^\/\/# sourceMappingURL=.*/m, '']]) {
    if (!old.test(text)) throw new Error(`${name} has nothing that matches ${old}`);
    text = text.replace(old, replacement);
  }
  writeFileSync(`dist/vendor/pdfjs/${name}`, `// Changed by Wrapsmith: ${why}.\n${text}`);
}

copyChanged(
  'pdf.mjs',
  'it paints nothing, and so needs no canvas',
  [/^ {2}let canvas;\n {2}try \{\n.*?(?=^ {2}if \(!globalThis\.navigator)/ms, ''],
  [/^const SCALE_MATRIX = new DOMMatrix\(\);/m, 'const SCALE_MATRIX = null;'],
);
copyChanged('pdf.worker.mjs', 'it exports the classes through which its work is limited', [
  /^export \{ WorkerMessageHandler \};/m,
  'export { BrotliStream, DecodeStream, Lexer, WorkerMessageHandler };',
]);
