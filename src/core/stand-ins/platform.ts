// What stands in for syntax/platform.ts where there is no Node.js.
import type * as OnNode from '../../syntax/platform.js';

const [utf8Decoder, strictDecoder] = [false, true].map((fatal) => new TextDecoder('utf-8', { fatal, ignoreBOM: true }));
const wideDecoder = new TextDecoder('utf-16le');

class WebBytes extends Uint8Array implements OnNode.Bytes {
  override toString(encoding = 'utf8', start?: number, end?: number): string {
    const part = this.subarray(start, end);
    // To a TextDecoder, `latin1` means windows-1252.
    return encoding === 'utf8' ? utf8Decoder!.decode(part) : wideDecoder.decode(new Uint16Array(part));
  }

  override indexOf(sought: string | number, from?: number): number {
    if (typeof sought === 'number') return super.indexOf(sought, from);
    let at = super.indexOf(sought.charCodeAt(0), from);
    while (at >= 0 && !this.hasAt(at, sought)) at = super.indexOf(sought.charCodeAt(0), at + 1);
    return at;
  }

  override lastIndexOf(sought: string | number, from = this.length): number {
    if (typeof sought === 'number') return super.lastIndexOf(sought, from);
    let at = from;
    while (at >= 0 && !this.hasAt(at, sought)) at--;
    return at;
  }

  private hasAt(at: number, text: string): boolean {
    for (let index = 0; index < text.length; index++) if (this[at + index] !== text.charCodeAt(index)) return false;
    return true;
  }

  declare subarray: (start?: number, end?: number) => WebBytes;
}

export const bytesOf: typeof OnNode.bytesOf = ({ buffer, byteOffset, length }) =>
  new WebBytes(buffer as ArrayBuffer, byteOffset, length);

export const utf8Of: typeof OnNode.utf8Of = (text) => bytesOf(new TextEncoder().encode(text));

export const isAscii = (bytes: Uint8Array): boolean => bytes.every((byte) => byte < 0x80);

export function isUtf8(bytes: Uint8Array): boolean {
  try {
    strictDecoder!.decode(bytes);
    return true;
  } catch {
    return false;
  }
}

export const printWarning: typeof OnNode.printWarning = (message, code) =>
  console.warn(`[${code}] WrapsmithWarning: ${message}`);

/** Nothing can stop synchronous work here. A program that needs a limit calls from a worker, and ends that. */
export const runWithin: typeof OnNode.runWithin = (_seconds, work) => work();
