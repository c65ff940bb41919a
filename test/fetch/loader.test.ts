import { expect, onTestFinished, test } from 'vitest';
import { Loader } from '../../src/fetch/loader.js';
import { sharesState } from '../../src/fetch/options.js';
import { webTarget } from '../../src/fetch/target.js';
import { folderWith } from '../support/cli.js';
import { startSite } from '../support/site.js';

function loaderWith(options) {
  const loader = new Loader(options);
  onTestFinished(() => loader.close());
  return loader;
}
const textOf = ({ contents }) => String(contents[0].bytes);

test.each([[undefined], [{ onPage: () => undefined }]])(
  'only a download that is kept is cached or given again (hooks: %j)',
  async (hooks) => {
    const site = await startSite(({ count }) => `answer ${count}`);
    const [cache, target] = [folderWith(), webTarget({ url: site.url() })];
    const cached = async () => textOf(await loaderWith({ cache, offline: true }).load(target));
    const first = loaderWith({ cache, hooks });
    const download = await first.load(target);
    await expect(cached()).rejects.toMatchObject({ problem: { code: 'not-cached' } });
    const again = first.load(target);
    await first.keep({ ...download });
    expect(textOf(await again)).toBe('answer 1');

    const second = loaderWith({ cache, hooks });
    expect(textOf(await second.load(target))).toBe('answer 2');
    if (!hooks) expect(textOf(await second.load(target))).toBe('answer 3');
    expect(await cached()).toBe('answer 1');
  },
);

test.each([
  [{}, {}, false],
  [{ headers: { 'Accept-Language': 'de' } }, {}, false],
  [{ headers: { Cookie: 'id=1' } }, {}, true],
  [{}, { request: { headers: { authorization: 'Basic a' } } }, true],
  [{ session: 'session.json' }, {}, true],
  [{}, { browser: [] }, true],
])('rows with %j and %j share state: %s', (options, wrapper, shares) => {
  expect(sharesState(options, wrapper)).toBe(shares);
});

test("a row never gets the answer that a shared login gave to another's search", async () => {
  let search;
  const site = await startSite(({ query }) => `results for ${(search = query.q ?? search)}`);
  const loader = loaderWith({ cookies: `${folderWith({ c: '127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t1' })}/c` });
  for (const town of ['York', 'Bath']) {
    await loader.load({ ...webTarget({ url: site.url(`/?q=${town}`) }), params: { town } });
    const next = await loader.load({ ...webTarget({ url: site.url('/?page=2') }), params: { town } });
    await loader.keep(next);
    expect(textOf(next)).toBe(`results for ${town}`);
  }
});
