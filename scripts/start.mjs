// npm start: learns a wrapper for the example shop from one of its products, and runs it over the whole shop.
import { execFileSync } from 'node:child_process';

const WRAPPER = 'shop.elog';
const EXAMPLES = ['name=Brass desk lamp', 'price=$49.90', 'sku=LL-0101'];

function wrapsmith(...words) {
  const shown = words.map((word) => word.replace(/=(.*)/, "='$1'"));
  console.error(`\n$ wrapsmith ${shown.join(' ')}`);
  execFileSync(process.execPath, ['bin/wrapsmith.js', ...words], { stdio: 'inherit' });
}

wrapsmith('learn', 'examples/shop/page-1.html', ...EXAMPLES, '-o', WRAPPER);
wrapsmith('run', WRAPPER);
