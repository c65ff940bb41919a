// Seeded random markup, made to reach every rule of the HTML standard.

export function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return { below, pick: (list) => list[below(list.length)] };
}

const TAG_GROUPS = [
  'a b i nobr font p div span',
  'a b b b em p div li button object td table',
  'table tbody thead tr td th caption col colgroup form input',
  'select option optgroup hr input keygen textarea table td',
  'template table tr td col select div',
  'svg math foreignObject desc title mi mtext mglyph annotation-xml clipPath g font p br',
  'html head body meta link title noscript style script base noframes',
  'frameset frame noframes html body input',
  'ul ol li dl dd dt address h1 h2 pre listing form section search dialog',
  'ruby rb rt rp rtc marquee applet image img param xmp iframe noembed x-y X-É',
].map((names) => names.split(' '));

const ATTRIBUTES = [
  ...['', '', '', '', '', '', '/', ' /', ' id=1', ' id=1 ID=2', ' id="1" class=a', " class='a' id=1", ' a', ' a/b'],
  ...[' type=hidden', ' color=red', ' encoding="text/html"', ' viewbox=">" xlink:href=x definitionurl=y', ' a=b/'],
  ...[' href="?a&copy=1&amp;b&lt"', ' é="ü\r\n\0"', ' =a', ' a = "b"c', ' a=', ' "=\''],
];

const TEXTS = [
  ...[
    'x',
    'y z',
    ' ',
    ' ',
    '\n',
    '\r\n',
    '\r',
    ' x ',
    'é😀',
    '\0',
    '\0\0',
    '\f',
    '\u00a0',
    '\ufeff',
    '<',
    '>',
    '</',
    '< a',
  ],
  ...['&amp;', '&amp', '&notit;', '&#32;', '&#x0D;', '&#10', '&NewLine;', '&#0;', '&#x80;', '&', '&#', '&am', 'p;'],
  ...[
    '<!--c-->',
    '<!-->',
    '<!--->',
    '<!--!>',
    '<!--',
    '-->',
    '--!>',
    '<?x?>',
    '<!x>',
    '</>',
    '</ x>',
    '<![CDATA[&lt;<b>]]>',
  ],
  '<!doctype html>',
];

const DOCTYPES = [
  ...['', '', '<!DOCTYPE html>', ' <!--c--><!doctype HTML >', '<!doctype htm>', '<!doctype html x>'],
  '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">',
  '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN" "loose.dtd">',
  "<!DOCTYPE html PUBLIC '-//W3C//DTD HTML 3.2 Final//EN'>",
  '<!DOCTYPE html SYSTEM "about:legacy-compat">',
];

export function tagSoup(seed) {
  const { below, pick } = randomFrom(seed);
  const names = Array.from({ length: 1 + below(3) }, () => pick(TAG_GROUPS)).flat();
  const name = () => (below(400) === 0 ? 'plaintext' : below(10) === 0 ? pick(names).toUpperCase() : pick(names));
  const startTag = () => `<${name()}${pick(ATTRIBUTES)}>`;
  const endTag = () => `</${name()}${below(10) === 0 ? pick(ATTRIBUTES) : ''}>`;
  const makers = [startTag, startTag, startTag, endTag, endTag, () => pick(TEXTS), () => pick(TEXTS.slice(0, 5))];
  const html = pick(DOCTYPES) + Array.from({ length: 1 + below(60) }, () => pick(makers)()).join('');
  return below(5) === 0 ? html.slice(0, html.length - below(12)).toWellFormed() : html;
}
