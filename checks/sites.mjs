// Reads generated shops of up to four levels, with `learn` and with `auto --follow`.
//   node checks/sites.mjs [--first SEED] [--count N] [--way learn|auto] [--show]
import { parseArgs } from 'node:util';
import { importSource } from '../bench/support.mjs';
import { tryShop } from '../test/support/random-shops.mjs';

const LEAST_RIGHT_SHARE = 0.95;

const { values } = parseArgs({
  allowPositionals: true,
  options: {
    first: { type: 'string', default: '1' },
    count: { type: 'string', default: '100' },
    way: { type: 'string', multiple: true, default: ['learn', 'auto'] },
    show: { type: 'boolean' },
  },
});
const [first, count] = [Number(values.first), Number(values.count)];
const library = await importSource('commands/auto.ts', 'commands/learn.ts', 'commands/compile.ts', 'commands/run.ts');

for (const way of values.way) {
  const counts = { right: 0, refused: 0, wrong: 0 };
  for (let seed = first; seed < first + count; seed++) {
    const { kind, why, traits, elog = '' } = await tryShop(seed, way, library);
    counts[kind]++;
    const shown = Object.entries(traits).flatMap(([name, value]) => (value === true ? name : value || []));
    if (kind !== 'right') console.log(`${way} ${seed} (${shown.join(' ')}) ${kind}: ${why}`);
    if (values.show) console.log(elog.replace(/^@fingerprint.*/m, ''));
  }
  console.log(`${way}: ${counts.right} of ${count} right, ${counts.refused} refused, ${counts.wrong} wrong`);
  if (counts.wrong > 0 || counts.right < LEAST_RIGHT_SHARE * count) process.exitCode = 1;
}
