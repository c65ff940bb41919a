import { expect, test } from 'vitest';
import { cutOffAt } from '../../src/analysis/cut-off.js';
import { obstacleOn } from '../../src/analysis/obstacle.js';
import { parsePage } from '../../src/page/page.js';

const times = (count, piece) => Array.from({ length: count }, (_, at) => piece(at)).join('');
const MENU = times(60, (at) => `<li><a href=/c/${at}>Department ${at}</a>`);
const PROSE = times(
  12,
  (at) => `<p>Paragraph ${at} goes on about its subject for as long as a paragraph usually does, and a bit more.`,
);
const CARDS = times(
  40,
  (at) => `<div class=card><a href=/p/${at}>Lamp ${at}</a><p>A lamp for the desk, in brass.<p>$${at}.50</div>`,
);
const FORM =
  '<form method=post><label>Name <input name=user></label><input type=password name=pw><button>Go</button></form>';
const CAPTCHA = '<div class=g-recaptcha data-sitekey=k></div>';
const BANNER =
  '<div id=cookie-notice><h2>We value your privacy</h2><p>We use cookies.<button>Accept all</button></div>';
const framed = (title, content) => `<!doctype html><title>${title}</title>${BANNER}
  <header><h1><a href=/>Lumen</a></h1><nav><ul>${MENU}</ul></nav>${FORM}</header><div class=with-sidebar><main>${content}</main></div>
  <footer>${PROSE}</footer>`;

test.each([
  ['bot-check', '<title>Just a moment...</title><noscript>Enable JavaScript and cookies to continue</noscript>'],
  ['bot-check', '<h1>shop.example</h1><p>Verifying you are human. This may take a few seconds.'],
  ['bot-check', '<title>Attention Required! | Guard</title><h1>Sorry, you have been blocked</h1>'],
  ['bot-check', '<title>shop.example</title><p>Please enable JS and disable any ad blocker</p>'],
  ['bot-check', '<title>shop.example</title><iframe src="/_Incapsula_Resource?x=1"></iframe>'],
  ['bot-check', '<script src="//a.token.awswaf.com/challenge.js"></script><div id=challenge-container></div>'],
  [
    'bot-check',
    "<title>Shop</title><h4>Enter the characters you see below</h4><p>Sorry, we just need to make sure you're not a robot.<form action=/errors/validateCaptcha><input name=k></form>",
  ],
  ['bot-check', `<h1>Security check</h1><form>${CAPTCHA}<button>Go on</button></form>`],
  ['bot-check', '<h1>Are you a robot?</h1>'],
  ['bot-check', '<h1>Checking your browser</h1><p>Please wait.'],
  ['bot-check', framed('Lumen', '<h1>Sicherheitsüberprüfung</h1><p>Bitte bestätigen Sie, dass Sie kein Roboter sind.')],
  ['bot-check', '<title>安全验证</title><p>请完成安全验证'],
  ['login-needed', `<title>Lumen</title>${FORM}`],
  ['login-needed', `<h1>Lumen</h1>${FORM}<a href=/reset>Forgot your password?</a>`],
  ['login-needed', `<h2>Please sign in</h2>${FORM}`],
  ['login-needed', framed('Lumen', `<h1>Sign in</h1>${FORM}<h2>New here?</h2><p>It takes a minute.${FORM}`)],
  ['login-needed', framed('Anmelden – Lumen', `<p>Schön, dass Sie da sind.${FORM}`)],
  ['login-needed', '<title>Sign in</title><form><input type=email name=email><button>Next</button></form>'],
  ['login-needed', framed('Lumen', '<p>Your session has expired. <a href=/login>Log in</a>')],
  ['login-needed', framed('Lumen', `<h1>Big story</h1><p>Please sign in to continue reading.${FORM}`)],
  ['consent-needed', '<title>Lumen</title><h1>Before you continue</h1><button>Accept all</button>'],
  [
    'consent-needed',
    `<title>Bevor Sie zu Lumen weitergehen</title>${PROSE}<form><input type=submit value="Alle akzeptieren"></form>`,
  ],
  ['not-found', '<h1>Not found</h1>'],
  ['not-found', '<h1>404</h1>'],
  ['not-found', '<p>Sorry, this page does not exist.'],
  ['not-found', '<title>Lumen</title><h1>Lumen</h1><h2>Product not found</h2>'],
  ['not-found', framed('Lumen', '<header><h1>Oops! That page can’t be found.</h1></header>')],
  [
    'not-found',
    framed('Lumen', `<h1>Page not found</h1><p>We couldn't find the page you wanted.<h2>Popular</h2>${CARDS}`),
  ],
  ['not-found', framed('Lumen', '<h1>404</h1><p>The page you are looking for has moved.')],
  ['not-found', `<title>Lumen</title><div><ul>${MENU}</ul></div><h2>Seite nicht gefunden</h2>`],
  ['not-found', framed('Страница не найдена — Lumen', '<p>Вернитесь на главную.')],
  ['not-found', framed('Lumen', '<h1>ページが見つかりません</h1>')],
  [
    'error-page',
    '<title>Access Denied</title><h1>Access Denied</h1>You don\'t have permission to access "/a" on this server.',
  ],
  ['error-page', framed('Lumen', '<h1>Something went wrong</h1><p>Please try again later.')],
  ['error-page', '<h1>503 Service Unavailable</h1>'],
  ['error-page', 'Too many requests'],
])('%s: page %#', (code, html) => {
  expect(obstacleOn(parsePage(html, { source: 'https://shop.example/p/3' }))).toMatchObject({
    code,
    remedy: expect.any(String),
  });
});

test.each([
  ['a login box in the header', `<header>${FORM}</header><h1>Lamp</h1>`],
  ['a login box with no name', `<div><h3>Login</h3>${FORM}</div><h1>Lamp</h1><p>Brass`],
  ['a login box and a price', `<h1>Lamp</h1><b>$5</b>${FORM}`],
  ['a login box beside a list of links', `<h3>Log in</h3>${FORM}<ul>${MENU}</ul>`],
  ['a form that changes a password', `<h1>Your account</h1>${FORM}<a href=/logout>Leave</a>`],
  ['prices for members', '<h1>Lamp</h1><p>Log in to continue to the checkout.'],
  [
    'a contact form',
    `<h1>Contact us</h1><form><input name=name><input type=email><p>Please confirm that you are not a robot.${CAPTCHA}</form>`,
  ],
  ['an article on numbers', '<title>404 ways to cook an egg</title><h1>404 ways to cook an egg</h1><p>Boil it.'],
  [
    'an article on errors',
    '<title>Error handling</title><h1>Error handling</h1><p>Show "Page not found", or try again later.',
  ],
  ['a manual of status codes', framed('404 Not Found - HTTP', `<h1>404 Not Found</h1>${PROSE}`)],
  [
    'a short article on a status code',
    `<title>404 Not Found: what it means</title><h1>404 Not Found: what it means</h1>${PROSE.split('<p>', 4).join('<p>Here, ')}`,
  ],
  ['a service', '<title>Security check</title><h1>Security check</h1><p>We test every lock in your house.'],
  ['a product with a review form', `<h1>Security check</h1><p>€49<form><input name=review>${CAPTCHA}</form>`],
  ['a service with a captcha in its footer', `<h1>Security check</h1><p>We test locks.<footer>${CAPTCHA}</footer>`],
  ['a shirt', framed('404 Not Found | Lumen', '<h1>404 Not Found</h1><p>Cotton<p>$19.00')],
  ['a novel', '<title>Just a Moment</title><h1>Just a Moment</h1><p>By Ann Example'],
  ['a film', '<h1>Access Denied</h1><dl><dt>Year<dd>1997</dl>'],
  ['an empty search', framed('Search', '<h1>No results found</h1>')],
  ['another empty search', framed('Not found', '<h1>Not found</h1><p>Your search gave no results.')],
  ['a cookie banner', `${BANNER}<h1>Lamp</h1>`],
  ['a banner with a headline', '<div><h1>We value your privacy</h1><button>Accept</button></div><h1>Lamp</h1><p>Brass'],
  ['a hidden message', '<div hidden><h1>Page not found</h1></div><h1>Lamp</h1>'],
  ['a list of topics', '<h1>Help</h1><ul><li><h2>Page not found</h2><li><h2>Server error</h2></ul>'],
  [
    'a list that starts with one',
    `<h2><a href=/t/1>Internal server error</a></h2><h2><a href=/t/2>Slow start</a></h2>`,
  ],
  ['a shell for scripts', '<title>Lumen</title><div id=app></div>'],
  ['JSON', '{"title": "Not found"}'],
])('%s is no obstacle', (_what, html) => {
  expect(obstacleOn(parsePage(html))).toBeUndefined();
});

test('a login form is no obstacle to whoever asked for it', () => {
  expect(obstacleOn(parsePage(`<h1>Log in</h1>${FORM}`, { source: 'https://shop.example/login' }))).toBeUndefined();
});

const START = '<!doctype html><title>Shop</title><body>';

test.each([
  [`${START}<h1>Lamp</h1>\n<span class=price>$2`, '<span>'],
  ['<h1>Lamp</h1><span class=price>$2', '<span>'],
  ['<ul><li>Lamp <b>$1</b></li><li>Desk</li><li class=pro', 'a tag'],
  [`${START}<h1>Lamp</h1><a title="a > b" href="/`, 'a tag'],
  [`${START}<ul><li>Lamp</li><li>Desk</li>\n`, '<ul>'],
  [`${START}<div><div><div>Lamp</div>`, '<div>'],
  [`${START}<div><p>Lamp</p><p>$2`, '<div>'],
  ['<table><tr><td>Lamp</td><td>$2', '<table>'],
  [`${START}<script>document.write("</body>"); let a = `, '<script>'],
])('%j breaks off', (html, place) => {
  expect(cutOffAt(parsePage(html))).toMatchObject({ code: 'cut-off', cause: `the page breaks off inside ${place}` });
});

test.each([
  `${START}<p>One<p>Two`,
  `${START}<ul><li>Lamp<li>Desk</ul>`,
  `${START}<div><div>Lamp</div></div>`,
  `${START}<div id=page><p>Lamp</p>\n`,
  `${START}<div><span>Lamp</body></html><script>${'count();'.repeat(99)}</script>`,
  `${START}<center><font size=2>Lamp`,
  `${START}<h1>Readings</h1><pre>1 < 2`,
  `${START}<p>Lamp</p><svg><path d="M0 0"/></svg>`,
  '<h1>Lamp',
  '<ul><li>Lamp<li>Desk',
  '<li><b>Lamp</b><li><b>Desk</b>',
  '<tr><td>Lamp</td></tr>',
  '<p>Lamp</p><p>Desk',
  'a <b',
])('%j is whole', (html) => {
  expect(cutOffAt(parsePage(html))).toBeUndefined();
});
