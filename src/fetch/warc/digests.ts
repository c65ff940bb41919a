// Checks a record against the digests that its archiver wrote.
import { createHash } from 'node:crypto';
import type { WARCRecord } from 'warcio';

const DIGEST = /^\s*(md5|sha-?(?:1|256|512)):(\S+?)=*\s*$/i;
const BASE_32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

function base32Of(bytes: Buffer): string {
  const bits = [...bytes].map((byte) => byte.toString(2).padStart(8, '0')).join('');
  return bits.replace(/.{1,5}/g, (group) => BASE_32[parseInt(group.padEnd(5, '0'), 2)]!);
}

/** Undefined, if there is no digest or its algorithm is unknown. The standard leaves its spelling open. */
function matches(header: string | null | undefined, candidates: readonly Uint8Array[]): boolean | undefined {
  const [, algorithm, written] = DIGEST.exec(header ?? '') ?? [];
  if (!algorithm || !written) return undefined;
  return candidates.some((bytes) => {
    const digest = createHash(algorithm.replace('-', '')).update(bytes).digest();
    return (
      written.toUpperCase() === base32Of(digest) ||
      written.toLowerCase() === digest.toString('hex') ||
      digest.equals(Buffer.from(written, 'base64'))
    );
  });
}

/** Archivers differ in what they call the payload: the body as stored, or one of its `decodings`. Any match will do. */
export function isIntact(record: WARCRecord, block: Buffer, decodings: readonly Uint8Array[]): boolean {
  const ofBlock = matches(record.warcHeader('warc-block-digest'), [block]);
  if (ofBlock) return true;
  const body = record.httpHeaders ? block.subarray(block.indexOf('\r\n\r\n') + 4) : block;
  return matches(record.warcHeader('warc-payload-digest'), [...decodings, body]) ?? ofBlock ?? true;
}
