// A user's program. It is compiled against the installed package, and then run.
import { compile, loadWrapper, run, save, serve, tables, UsageError, type Problem } from 'wrapsmith';

const wrapper = compile<{ price: number }>(`
  @field price number one
  price(S,X) <- document(_,S), subelem(S,css(".price"),X).`);
const prices: number[] = wrapper.extract('<p class=price>12.5</p>').map(({ price }) => price);

const examples = 'node_modules/wrapsmith/examples';
const saved: number = await save(await run(`${examples}/shop.elog`, `${examples}/shop/page-1.html`), 'shop.xlsx');

// The declarations beside the wrapper type its records.
let dearest = 0;
for await (const { price } of (await loadWrapper('shop.elog')).run(`${examples}/shop/page-1.html`))
  dearest = Math.max(dearest, price?.amount ?? 0);

const [table] = await tables(new Response('<table><tr><th>Wood<th>Price<tr><td>Oak<td>5</table>'));

let fault: Problem | undefined;
try {
  compile('price(S,X) <-');
} catch (error) {
  if (error instanceof UsageError) fault = error.problem;
}

console.log(JSON.stringify({ prices, saved, dearest, rows: table?.rows, faultyLine: fault?.at?.line }));

export async function misuse(): Promise<void> {
  // @ts-expect-error A record has only the fields of its shape.
  console.log(wrapper.extract('')[0]?.cost);
  // @ts-expect-error No wrapper has this shape.
  await loadWrapper<{ foo: number }>('shop.elog');
  // @ts-expect-error The options of a call that is loaded lazily are checked too.
  await serve('.', { port: 'any' });
}
