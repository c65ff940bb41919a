// From bytes to a page's content beside Readability on linkedom, and the time of pages made to be slow.
// PAGES names a folder of .html files to use in place of generated ones.
import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import { givenPages } from './pages.mjs';
import { importSource, median, report } from './support.mjs';

const ROUNDS = 3;
const { PAGES } = process.env;
const { parsePage, contentMarkdown, recordOf } = await importSource(
  'page/page.ts',
  'analysis/content.ts',
  'extract/read/record.ts',
);
const pages = givenPages(100);

const parsed = (bytes) => parsePage(bytes, { url: 'https://example.org/page' });
const contenders = Object.entries({
  'Readability on linkedom, to HTML': (bytes) => new Readability(parseHTML(String(bytes)).document).parse(),
  'Wrapsmith, to Markdown': (bytes) => contentMarkdown(parsed(bytes)),
  'Wrapsmith, to the whole record': (bytes) => recordOf(parsed(bytes)),
});

/** Processor time, in milliseconds a page. */
function timeOn(some, read) {
  const before = process.cpuUsage();
  for (const page of some) read(page);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / some.length;
}

report('pages', `${pages.length} ${PAGES ? 'given' : 'generated'}`);
for (let round = 0; round < ROUNDS; round++) timeOn(pages, contenders[2][1]);
timeOn(pages.slice(0, 50), contenders[0][1]);
const rounds = Array.from({ length: ROUNDS }, () => contenders.map(([, read]) => timeOn(pages, read)));
for (const [index, [name]] of contenders.entries()) {
  const time = `${median(rounds.map((times) => times[index])).toFixed(1)} ms a page`;
  const ratio = median(rounds.map((times) => times[0] / times[index]));
  if (index === 0) report(name, time);
  else report(name, `${time}, ${ratio.toFixed(1)} times as fast`, '20 times');
}

const AWKWARD_PAGES = {
  paragraphs: (count) => '<p>The tide came in at noon, and the boats rose with it.'.repeat(count),
  'nested quotes': (count) => '<blockquote>The tide came in.'.repeat(count),
  'nested lists': (count) => '<ul><li>The tide came in.'.repeat(count),
  'nested tables': (count) => '<table><tr><td>Tide<td>'.repeat(count),
  'nested code': (count) => '<code class=math>tide '.repeat(count),
  'words in bold in one paragraph': (count) => `<p>${'The <b>tide</b> <i>came</i> in. '.repeat(count)}`,
  'closed panels': (count) =>
    '<div class=panel hidden>The tide came in at noon, and all the boats of the harbour rose with it.'.repeat(count),
  'captioned pictures': (count) =>
    '<p>The tide came in at noon.</p><figure><img src=a.png><figcaption>Tide</figcaption></figure>'.repeat(count),
};
for (const [what, write] of Object.entries(AWKWARD_PAGES)) {
  const times = [2000, 20_000].map((count) => timeOn([write(count)], contenders[1][1]).toFixed(0));
  report(`2,000 and 20,000 ${what}`, `${times.join(' and ')} ms`, 'linear');
}
