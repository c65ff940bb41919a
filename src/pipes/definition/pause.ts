import { isMap, isScalar, parseDocument } from 'yaml';
import { writeFileAtomically } from '../../formats/atomic-file.js';
import { readTextFile } from '../../formats/text-file.js';
import { parsePipe } from './pipe.js';

/** Sets or removes `paused` in a pipe's file, and leaves the rest of its text as it is. */
export async function setPaused(file: string, paused: boolean): Promise<void> {
  const text = await readTextFile(file);
  if (parsePipe({ file, text }).paused === paused) return;
  await writeFileAtomically(file, withPaused(text, paused));
}

function withPaused(text: string, paused: boolean): string {
  const { contents } = parseDocument(text);
  if (!isMap(contents)) return text;
  const pair = contents.items.find(({ key }) => isScalar(key) && key.value === 'paused');
  const start = (pair ?? contents.items[0]!).key.range[0];
  if (pair?.value) {
    const [from, to] = pair.value.range;
    const rest = paused || contents.flow ? null : /^[ \t]*\r?\n[ \t]*/.exec(text.slice(to));
    return rest
      ? text.slice(0, start) + text.slice(to + rest[0].length)
      : text.slice(0, from) + paused + text.slice(to);
  }
  const indent = /[^\n]*$/.exec(text.slice(0, start))![0].replace(/\S/g, '');
  const setting = contents.flow ? '"paused": true, ' : `paused: true${text.includes('\r\n') ? '\r\n' : '\n'}${indent}`;
  return text.slice(0, start) + setting + text.slice(start);
}
