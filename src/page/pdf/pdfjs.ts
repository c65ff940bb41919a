// Loads pdf.js. Its build for Node.js 20 brings polyfills that replace working built-ins with far slower ones, for the
// whole process, so those are put back.

const builtIns = [
  [Array.prototype, 'push'],
  [JSON, 'parse'],
  [JSON, 'stringify'],
] as const;
const originals = builtIns.map(([owner, name]) => Object.getOwnPropertyDescriptor(owner, name)!);

export const pdfjs = await import('pdfjs-dist/legacy/build/pdf.mjs');
// pdf.js would load this with the first document, and with it the polyfills again.
// @ts-expect-error It has no types.
await import('pdfjs-dist/legacy/build/pdf.worker.mjs');

builtIns.forEach(([owner, name], index) => Object.defineProperty(owner, name, originals[index]!));
