// Fuzzy fusion must grow in line with its input.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { directories, pairScore } from './directories.mjs';
import { bin, measureNode, report, scratchFolder } from './support.mjs';

const cwd = scratchFolder();

function secondsFor(count) {
  const tables = directories(count / 2);
  ['left.csv', 'right.csv'].forEach((file, at) => {
    writeFileSync(
      join(cwd, file),
      `name,street\n${tables[at].map(({ name, street }) => `${name},${street}\n`).join('')}`,
    );
  });
  const { seconds, megabytes } = measureNode(
    [bin, 'fuse', 'left.csv', 'right.csv', '--match', 'name,street', '-o', 'all.json'],
    { cwd },
  );
  const score = pairScore(JSON.parse(readFileSync(join(cwd, 'all.json'), 'utf8')), tables);
  report(
    `fuzzy fusion of ${count.toLocaleString('en')} records`,
    `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB, F1 ${score.toFixed(3)}`,
  );
  return seconds;
}

const [small, large] = [20_000, 200_000].map(secondsFor);
report('ten times the records take', `${(large / small).toFixed(1)} times as long`, 'about 10');
