// The status line, the closing summary and Ctrl-C, for any command that reads pages.
import type { Monitor, Progress, SkipReason } from '../engine/stats.js';
import { counted } from '../syntax/counted.js';
import { caller } from './caller.js';
import { terminal } from './terminal.js';

const REFRESH_MS = 200;
const BAR_WIDTH = 20;
/** A shorter job that left nothing out ends without a summary. */
const PAGES_WORTH_A_SUMMARY = 50;
const EXIT_INTERRUPTED = 130;

const REASONS: Readonly<Record<SkipReason, string>> = {
  'off-site': 'on other sites',
  'not-a-page': 'not on the web',
  'not-saved': 'not saved',
  repeated: 'with repeated content',
  'too-deep': 'past --max-depth',
  hook: 'dropped by a hook',
  action: 'behind links that act',
  redirected: 'redirected out of the crawl',
  'not-found': 'not found',
  robots: 'closed by robots.txt',
  'archived-error': 'archived with an error in their place',
  'nothing-there': 'with nothing to extract',
  'binary-page': 'in a format that is not read',
};

export const monitor: Monitor = (progress, stop) => {
  const start = performance.now();
  const seconds = (): number => (performance.now() - start) / 1000;
  const show = (): void => {
    const { pages, failed, queued, records } = progress;
    if (caller) caller.tell({ progress: { pages, failed, queued, records } });
    else terminal.showStatus(statusLine(progress, seconds()));
  };
  const timer = setInterval(show, REFRESH_MS).unref();
  let isInterrupted = false;
  const interrupt = (): void => {
    if (isInterrupted) process.exit(EXIT_INTERRUPTED);
    isInterrupted = true;
    process.exitCode = EXIT_INTERRUPTED;
    terminal.inform('Stopping. Press Ctrl-C again to quit at once.');
    stop();
  };
  process.on('SIGINT', interrupt);
  return () => {
    clearInterval(timer);
    process.off('SIGINT', interrupt);
    if (caller) show();
    terminal.showStatus('');
    const total = progress.pages + progress.failed;
    const isEventful = progress.failed > 0 || progress.cutShort || Object.keys(progress.skipped).length > 0;
    if (total >= PAGES_WORTH_A_SUMMARY || (total > 1 && (isEventful || process.stderr.isTTY)))
      terminal.inform(summary(progress, seconds()));
  };
};

export function statusLine({ pages, failed, queued, records }: Progress, seconds: number): string {
  const done = pages + failed;
  const filled = Math.floor((BAR_WIDTH * done) / Math.max(1, done + queued));
  const figures = [
    counted(pages, 'page'),
    `${queued.toLocaleString('en')} queued`,
    failed > 0 && `${failed.toLocaleString('en')} failed`,
    records > 0 && counted(records, 'record'),
    `${(done / seconds).toFixed(1)} pages/s`,
  ];
  return `${'█'.repeat(filled).padEnd(BAR_WIDTH, '░')} ${figures.filter(Boolean).join(', ')}`;
}

function summary({ pages, failed, records, known, skipped }: Progress, seconds: number): string {
  const leftOut = Object.entries(skipped).map(
    ([reason, count]) => `${counted(count, 'page')} ${REASONS[reason as SkipReason]}`,
  );
  if (known > 0) leftOut.push(`${counted(known, 'record')} seen before`);
  const sentences = [
    `Read ${counted(pages, 'page')} in ${seconds.toFixed(1)} s${records > 0 ? ` and found ${counted(records, 'record')}` : ''}.`,
    failed > 0 && `${failed.toLocaleString('en')} failed.`,
    leftOut.length > 0 && `Left out ${leftOut.join(', ')}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
