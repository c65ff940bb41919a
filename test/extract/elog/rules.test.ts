import { expect, test } from 'vitest';
import { textsOf } from './support.js';

const x = (body) => `x(S,X) <- document(_,S), ${body}\n`;
const list = '<ul><li>a<li class="on sale">b<li>c<li>d</ul>';
const table = '<table><tr><th>Price<td>12<tr><th>Size<td>3</table>';
const sections = '<h2>A</h2><p>1</p><p>2</p><h2>B</h2><p>3</p><hr><p>4</p>';

test.each([
  ['a child step looks through body and tbody', x('subelem(S,.table.tr.td,X)'), table, ['12', '3']],
  ['or names them', x('subelem(S,.html.body.table.tbody.tr.td,X)'), table, ['12', '3']],
  ['a child step goes one level', x('subelem(S,.li,X)'), list, []],
  ['names ignore case in HTML', x('subelem(S,.UL.Li,X) [1,1]'), list, ['a']],
  ['alternatives', x('subelem(S,?.(th|td),X)'), table, ['Price', '12', 'Size', '3']],
  ['any element', x('subelem(S,.p._,X)'), '<p>a<b>b</b><i>c</i>', ['b', 'c']],
  ['text nodes', x('subelem(S,.p.content,X)'), '<p>a<b>b</b> <br>c', ['a', 'c']],
  ['nested matches', x('subelem(S,?.div,X)'), '<div>a<div>b</div></div>', ['a b', 'b']],
  ['css', x('subelem(S,css("li.on ~ li"),X)'), list, ['c', 'd']],
  ['steps after css', x('subelem(S,css("tr").td,X)'), table, ['12', '3']],
  ['xpath', x(`subelem(S,xpath("//th[.='Size']/following-sibling::td"),X)`), table, ['3']],
  ['an xpath attribute', x('subelem(S,xpath("//li/@class"),X)'), list, ['on sale']],
  ['an xpath number', x('subelem(S,xpath("count(//li)"),X)'), list, ['4']],
  ['exact is whole', x('subelem(S,(?.li,[(class,on,exact)]),X)'), list, []],
  ['substr', x('subelem(S,(?.li,[class,sale,substr]),X)'), list, ['b']],
  ['regvar is whole', x('subelem(S,(?.li,[(elementtext,[a-b],regvar)]),X)'), `${list}<li>ab`, ['a', 'b']],
  ['a hidden element can be selected', x('subelem(S,css("[hidden]"),X)'), '<p>a<i hidden>b</i>', ['b']],
  ['but is no part of its parent', x('subelem(S,.p,X)'), '<p>a<i hidden>b</i><script>c</script>', ['a']],
  ['subtext', x('subtext(S,"\\d+",X)'), '<p>1 and 22 and 1', ['1', '22', '1']],
  ["subtext's group", x('subtext(S,"(?i)NO\\. (\\d+)",X)'), '<p>no. 7 or 8', ['7']],
  ['subatt', `a(S,X) <- document(_,S), subelem(S,?.li,X)\nx(S,X) <- a(_,S), subatt(S,class,X)`, list, ['on sale']],
  ['open runs', x('subsq(S,.body,.h2,_,X)'), sections, ['A 1 2', 'B 3 4']],
  ['closed runs are maximal', x('subsq(S,.body,.h2,.p,X)'), sections, ['A 1 2 B 3 4']],
  [
    'conditions come before maximality',
    x('subsq(S,.body,.p,.p,X), notcontains(X,.(h2|hr))'),
    sections,
    ['1 2', '3', '4'],
  ],
  ['adjacent context', x('subelem(S,?.td,X), before(S,X,"Size",0,0)'), table, ['3']],
  ['any distance', x('subelem(S,?.li,X), before(S,X,css(".on"))'), list, ['c', 'd']],
  ['a least distance', x('subelem(S,?.li,X), before(S,X,css(".on"),1,inf)'), list, ['d']],
  ['after', x('subelem(S,?.li,X), after(S,X,"d",0,1)'), list, ['b', 'c']],
  ['notbefore', x('subelem(S,?.li,X), notbefore(S,X,css(".on"))'), list, ['a', 'b']],
  ['notafter within a distance', x('subelem(S,?.li,X), notafter(S,X,"d",0)'), list, ['a', 'b', 'd']],
  [
    'only the nearest context is bound',
    x('subelem(S,?.p,X), before(S,X,.h2,0,inf,Y,_), Y = "A"'),
    sections,
    ['1', '2'],
  ],
  ['its distance', x('subelem(S,?.p,X), before(S,X,.h2,0,inf,_,D), D > 0'), sections, ['2', '4']],
  ['contains binds', x('subelem(S,?.tr,X), contains(X,.td,Y), Y > 5'), table, ['Price 12']],
  ['numbers compare as numbers', x('subelem(S,?.td,X), <(X,4)'), table, ['3']],
  [
    'dates compare by time',
    x('subelem(S,.p,X), X > "2024-02-01"'),
    '<p>9 January 2024<p>1 March 2024',
    ['1 March 2024'],
  ],
  ['a label', x('subelem(S,?.td,X), labelled(X,"size")'), table, ['3']],
  ['tree tests', x('subelem(S,?.li,X), not firstsibling(X), not lastsibling(X)'), list, ['b', 'c']],
  ['tree relations', x('subelem(S,?.li,X), nextsibling(Y,X), Y = "b"'), list, ['c']],
  ['firstsubtree', x('subelem(S,?.tr,X), firstsubtree(X,Y), Y = "Size"'), table, ['Size 3']],
  ['built-in concepts', x('subelem(S,.p,X), isCountry(X)'), '<p>France<p>Paris<p>Japan', ['France', 'Japan']],
  [
    'a word list',
    `@concept colour ["red", "dark red"]\n${x('subtext(S,\\var[Y],X), colour(Y)')}`,
    '<p>dark red, bored',
    ['dark red'],
  ],
  ['a concept by regex', `@concept code "[A-Z]\\d"\n${x('subelem(S,.p,X), code(X)')}`, '<p>A1<p>A12', ['A1']],
  ['conditions in any order', x('Y > 5, contains(X,.td,Y), subelem(S,?.tr,X)'), table, ['Price 12']],
  ['a range from the end', x('subelem(S,?.li,X) [2,-2]'), list, ['b', 'c']],
  ['a range counts survivors', x('subelem(S,?.li,X), X != "a" [1,1]'), list, ['b']],
  ['a union', x('subelem(S,?.th,X) [1,1]') + x('subelem(S,?.td,X) [1,1]'), table, ['Price', '12']],
  [
    'a specialisation',
    'row(S,X) <- document(_,S), subelem(S,?.tr,X)\nx(S,X) <- row(S,X), contains(X,(.td,[elementtext,3,exact]))',
    table,
    ['Size 3'],
  ],
  [
    'a negated reference',
    `${x('subelem(S,?.li,X), not sale(_,X)')}sale(S,X) <- document(_,S), subelem(S,css(".sale"),X)`,
    list,
    ['a', 'c', 'd'],
  ],
  [
    'recursion through the parent',
    `${x('subelem(S,.ul.li,X)')}x(S,X) <- x(_,S), subelem(S,.ul.li,X)`,
    '<ul><li>a<ul><li>b<ul><li>c</ul></ul></ul>',
    ['a b c', 'b c', 'c'],
  ],
  [
    'recursion through a reference',
    x('subelem(S,css(".on"),X)') + x('subelem(S,?.li,X), nextsibling(Y,X), x(_,Y)'),
    list,
    ['b', 'c', 'd'],
  ],
  [
    'a script literal after a text',
    'd(S,X) <- document(_,S), subjson(S,css("script"),"state",X)\nx(S,X) <- d(_,S), subelem(S,."@id",X)',
    `<script>other = {"@id": 1}; state = {'@id': 2,}</script>`,
    ['2'],
  ],
])('%s', (_why, rules, html, texts) => {
  expect(textsOf(rules, html)).toEqual(texts);
});

test('rules cope with 100,000 nested elements', () => {
  const deep = `<b>key</b>${'<span>'.repeat(100_000)}<i>end</i>`;
  expect(textsOf(x('subelem(S,?.i,X), before(S,X,.b,0,0)'), deep)).toEqual(['end']);
});
