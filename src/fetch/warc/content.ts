// Reads one page of an archive, with the address and the headers that it was served with.
import { closeSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { AsyncIterReader, type WARCRecord } from 'warcio';
import { pageTooLarge } from '../../page/limits.js';
import { WrapsmithError } from '../../syntax/problem.js';
import type { ArchivePlace, Content } from '../target.js';
import { describedBy } from '../web/headers.js';
import { isGzipAt, unpack } from '../web/unpack.js';
import { isIntact } from './digests.js';
import { bytesAt, openFile, recordIn } from './records.js';

/** Room for a record's headers, beside a page of the largest size. */
const HEADER_BYTES = 64 * 1024;

export async function readArchived(place: ArchivePlace, maxBytes: number): Promise<Content> {
  const { path, start, end, url } = place;
  if (end - start > maxBytes + HEADER_BYTES) throw pageTooLarge(maxBytes);
  const { record, block } = (await recordAt(place)) ?? {};
  if (!record || record.warcTargetURI !== url) {
    const cause = `${path} is not the archive that this page was found in`;
    throw new WrapsmithError({ code: 'changed-archive', cause, remedy: 'Read it when it is no longer being written' });
  }
  const cut = record.warcHeader('warc-truncated') ?? (record.warcHeader('warc-segment-number') && 'segments');
  if (cut) {
    const cause = `the archive holds only the start of this page (${cut})`;
    throw new WrapsmithError({ code: 'cut-off', cause, remedy: 'Fetch it from its site' });
  }
  const header = (name: string): string | undefined =>
    (record.httpHeaders ?? record.warcHeaders).headers.get(name) ?? undefined;
  const isChunked = /chunked/i.test(header('transfer-encoding') ?? '');
  const body = await new AsyncIterReader(record.reader as AsyncIterable<Uint8Array>, null, isChunked).readFully();
  const sent = Buffer.from(body.buffer, body.byteOffset, body.length);
  // Some archivers unpack a body and leave its header as it was.
  const encodings = /^\s*</.test(sent.toString('utf8', 0, 64)) ? '' : (header('content-encoding') ?? '');
  const bytes = await unpack(sent, encodings, maxBytes);
  if (bytes.length > maxBytes) throw pageTooLarge(maxBytes);
  if (block && !isIntact(record, block, [sent, bytes])) {
    const cause = `the page is damaged in ${path}, since it does not match its digest`;
    throw new WrapsmithError({ code: 'damaged-record', cause, remedy: 'Get the archive again' });
  }
  return { url, ...describedBy(header), bytes, fetchedAt: record.warcDate ?? '' };
}

/** `block` is its content as stored, unless gzip's own checksum has vouched for that. */
async function recordAt({
  path,
  start,
  end,
}: ArchivePlace): Promise<{ record: WARCRecord; block?: Buffer } | undefined> {
  const file = openFile(path);
  try {
    const stored = bytesAt(file, start, end - start);
    if (isGzipAt(stored, 0)) return await recordIn(gunzipSync(stored, { chunkSize: 256 * 1024 }));
    const { record, length } = await recordIn(stored);
    return { record, block: stored.subarray(length - record.warcContentLength, length) };
  } catch {
    return undefined;
  } finally {
    closeSync(file.descriptor);
  }
}
