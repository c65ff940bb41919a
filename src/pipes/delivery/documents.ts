// The documents that a pipe publishes: a page, the user's own XML, and a feed.
import { escapeHtml, escapeXml } from '../../page/markup.js';
import { getField, type Value } from '../../records/record.js';
import { showValue } from '../changes/dataset.js';
import { fieldsOf } from '../changes/describe.js';
import { isAddress } from '../changes/keys.js';
import type { Pipe } from '../definition/pipe.js';
import { renderTemplate } from '../definition/template.js';
import type { Snapshot } from '../state/snapshots.js';
import type { View } from './wording.js';

export const FEED_ENTRIES = 100;

const STYLE = `:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { padding: .4rem .7rem; border-bottom: 1px solid #8884; text-align: left; vertical-align: top }`;
const AT_START_OF_ADDRESS = /\b(?:href|src|action)\s*=\s*["']?$/i;
const SCRIPT_ADDRESS = /^(?:javascript|vbscript|data):/i;

function publicView({ name, title }: Pipe, { records, readAt }: Snapshot): Value {
  return { pipe: name, title, at: new Date(readAt).toISOString(), count: records.length, records: [...records] };
}

function escapeInPage(text: string, before: string): string {
  const isScript = SCRIPT_ADDRESS.test(text.replace(/[\p{Cc} ]/gu, '')) && AT_START_OF_ADDRESS.test(before.slice(-40));
  return isScript ? '#' : escapeHtml(text);
}

export function htmlPage(pipe: Pipe, snapshot: Snapshot, template?: string): string {
  if (template) return renderTemplate(template, publicView(pipe, snapshot), { escape: escapeInPage });
  const names = snapshot.columns.map(({ name }) => name);
  const cell = (value: Value): string => {
    const text = escapeHtml(showValue(value));
    return `<td>${isAddress(value) ? `<a href="${text}">${text}</a>` : text}</td>`;
  };
  const rows = snapshot.records.map(
    (record) => `<tr>${names.map((name) => cell(getField(record, name))).join('')}</tr>`,
  );
  return `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>${escapeHtml(pipe.title)}</title>
<style>${STYLE}</style>
<h1>${escapeHtml(pipe.title)}</h1>
<p>Last changed ${new Date(snapshot.readAt).toUTCString()}</p>
<table>
<thead><tr>${names.map((name) => `<th>${escapeHtml(name)}</th>`).join('')}</tr></thead>
${rows.join('\n')}
</table>
`;
}

export function xmlDocument(pipe: Pipe, snapshot: Snapshot, template: string): string {
  return renderTemplate(template, publicView(pipe, snapshot), { escape: escapeXml });
}

/** An Atom feed (RFC 4287) with an entry for each change and each word on health. `views` has the latest first. */
export function atomFeed(pipe: Pipe, delivery: string, views: readonly View[]): string {
  const entries = views.flatMap(({ id, at, event, subject, text, changes }) => {
    if (event !== 'changes') return [atomEntry(id, at, subject, text)];
    return changes.slice(0, FEED_ENTRIES).map(({ line, record }, index) => {
      const details = fieldsOf(record).map((field) => `${field}: ${showValue(getField(record, field))}`);
      return atomEntry(`${id}:${index}`, at, line, details.join('\n'), Object.values(record).find(isAddress));
    });
  });
  return `<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:wrapsmith:${encodeURIComponent(pipe.name)}:${encodeURIComponent(delivery)}</id>
  <title>${escapeXml(pipe.title)}</title>
  <author><name>Wrapsmith</name></author>
  <updated>${views[0]?.at ?? new Date().toISOString()}</updated>
${entries.slice(0, FEED_ENTRIES).join('')}</feed>
`;
}

function atomEntry(id: string, at: string, title: string, content: string, link?: string): string {
  return `  <entry>
    <id>urn:wrapsmith:${id}</id>
    <title>${escapeXml(title)}</title>
    <updated>${at}</updated>${link ? `\n    <link href="${escapeXml(link)}"/>` : ''}
    <content>${escapeXml(content)}</content>
  </entry>
`;
}
