// Writes WARC records, for tests and benchmarks.
const lines = (first, headers) =>
  [first, ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`), '', ''].join('\r\n');

export function warcRecord(type, url, block, headers = {}) {
  const about = { 'WARC-Type': type, 'WARC-Target-URI': url, 'WARC-Date': '2024-05-01T08:00:00Z', ...headers };
  const head = lines('WARC/1.1', { 'Content-Length': Buffer.byteLength(block), ...about });
  return Buffer.concat([head, block, '\r\n\r\n'].map((part) => Buffer.from(part)));
}

/** `warc` holds further headers of the record, where `headers` are those of the response. */
export function warcResponse(url, body, { status = 200, headers = {}, warc } = {}) {
  const head = lines(`HTTP/1.1 ${status} X`, { 'Content-Type': 'text/html; charset=utf-8', ...headers });
  return warcRecord('response', url, Buffer.concat([Buffer.from(head), Buffer.from(body)]), warc);
}
