// Builds dist/core/, which is `wrapsmith/core`: the same source for any platform, with all its packages inside.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { bundle } from './bundle.mjs';

/** Each stands in for what is imported as `id`, in the files that match `within`. */
const STAND_INS = [
  { id: /^(?:\.|.*\/syntax)\/platform\.js$/, within: /\.ts$/, file: 'platform' },
  { id: /^@exodus\/bytes\/(?:encoding|whatwg)\.js$/, within: /./, file: 'encodings' },
  { id: /\/analysis\/content\.js$/, within: /extract[\\/]elog[\\/]/, file: 'content' },
  { id: /^\.\/extent\.js$/, within: /extract[\\/]elog[\\/]/, file: 'extent' },
];

const withoutNode = {
  name: 'without-node',
  resolveId: {
    filter: { id: [/^node:/, ...STAND_INS.map(({ id }) => id)] },
    handler(id, importer) {
      if (id.startsWith('node:')) this.error(`${importer} imports ${id}, which wrapsmith/core must do without`);
      const standIn = STAND_INS.find((each) => each.id.test(id) && each.within.test(importer));
      return standIn ? resolve(`src/core/stand-ins/${standIn.file}.ts`) : null;
    },
  },
};

// With a file for each call, a user's bundler leaves out whole files, and with them the models of the other calls.
const entries = ['index', 'wrapper', 'read', 'tables', 'auto', 'learn', 'main-content'].map((name) => [
  name,
  `src/core/${name}.ts`,
]);
await bundle(Object.fromEntries(entries), 'dist/core', { platform: 'browser', external: [], plugins: [withoutNode] });
writeFileSync('dist/core/package.json', '{ "type": "module", "sideEffects": false }\n');
