import { expect, test } from 'vitest';
import { crawl, extract } from './support.js';

const auction = String.raw`
tableseq(S,X) <- document("www.ebay.com/",S), subsq(S,(.body,[]),(.table,[]),(.table,[]),X),
  before(S,X,(.table,[(elementtext,item,substr)]),0,0,_,_), after(S,X,.hr,0,0,_,_)
record(S,X) <- tableseq(_,S), subelem(S,.table,X)
itemdes(S,X) <- record(_,S), subelem(S,(?.td.?.content,[(a, ,substr)]),X)
price(S,X) <- record(_,S), subelem(S,(?.td,[(elementtext,\var[Y].*,regvar)]),X), isCurrency(Y)
bids(S,X) <- record(_,S), subelem(S,?.td,X), before(S,X,.td,0,30,Y,_), price(_,Y)
currency(S,X) <- price(_,S), subtext(S,\var[Y],X), isCurrency(Y)`;

const auctionPage = `<table><tr><td>item list</table>
<table><tr><td><a href=1>Lamp</a><td>$12.50<td>3<td>today</table>
<table><tr><td><a href=2>Desk</a><td>DM 80<td>0</table><hr>`;

const auctionRecords = [
  { itemdes: 'Lamp', price: { _text: '$12.50', currency: '$' }, bids: '3' },
  { itemdes: 'Desk', price: { _text: 'DM 80', currency: 'DM' }, bids: '0' },
];

test("Lixto's auction wrapper gives its records and its XML", async () => {
  const { records, xml } = await crawl(auction, { 'a.html': auctionPage });
  expect(records).toEqual(auctionRecords);
  expect(xml).toBe(
    '<document><tableseq>' +
      '<record><itemdes>Lamp</itemdes><price>$12.50<currency>$</currency></price><bids>3</bids></record>' +
      '<record><itemdes>Desk</itemdes><price>DM 80<currency>DM</currency></price><bids>0</bids></record>' +
      '</tableseq></document>',
  );
});

test.each([
  ['typeset signs', auction.replaceAll('<-', '←').replace('"www.ebay.com/"', '“www.ebay.com/”').replaceAll('?', '∗')],
  ['Windows line ends', auction.replaceAll('\n', '\r\n')],
  ['Prolog arrows and comments', auction.replaceAll('<-', ':- % a comment\n')],
])('a wrapper with %s means the same', (_why, program) => {
  expect(extract(program, auctionPage).records).toEqual(auctionRecords);
});

test('embedded JSON, a range, and pagination that leads back to the start', async () => {
  const program = `
@field price number one
@field tag many
item(S,X) <- document(_,S), subjson(S,css("script"),X).
price(S,X) <- item(_,S), subelem(S,.offer.price,X).
tag(S,X) <- item(_,S), subelem(S,.tags,X) [1,2].
next(S,X) <- document(_,S), subelem(S,?.a,X).
document(S,X) <- next(_,S), getDocument(S,X).`;
  const { records } = await crawl(program, {
    'a.html': '<script>d={"offer":{"price":"1,200"},"tags":["x","y","z"]}</script><a href=b.html>on</a>',
    'b.html': '<script>d={"offer":{"price":5}}</script><a href=a.html>back</a>',
  });
  expect(records).toEqual([
    { price: 1200, tag: ['x', 'y'] },
    { price: 5, tag: [] },
  ]);
});

test("Lixto's specialisation keeps the tables with a green cell", () => {
  const program = `@hide table
table(S,X) <- document(_,S), subelem(S,?.table,X)
greentable(S, X) ← table(S, X), contains(X, (.td, [color, green, exact]), _).`;
  const page = '<table><tr><td color=red>a</table><table><tr><td color=green>b</table>';
  expect(extract(program, page).records).toEqual([{ greentable: 'b' }]);
});
