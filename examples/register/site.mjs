// A made-up register of companies behind a login, to practise on: node examples/register/site.mjs [PORT]
// The user is "reader" and the password "open-sesame". Stopping the site ends all sessions.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const PER_PAGE = 5;
const COMPANIES = ['Alder', 'Birch', 'Cedar', 'Elm'].flatMap((tree, row) =>
  ['Foods', 'Freight', 'Tools'].map((trade, column) => {
    const place = row * 3 + column + 1;
    return {
      number: `R-${100 + place}`,
      name: `${tree} ${trade}`,
      founded: `${place} March ${2000 + place}`,
      capital: `€${place * 5},000`,
    };
  }),
);
/** By the value of the cookie. */
const visitors = new Map();

const page = (title, content) =>
  `<!DOCTYPE html>\n<html lang="en-GB">\n<title>${title}</title>\n<h1>${title}</h1>\n${content}\n`;
const memberPage = (title, content) => page(title, `${content}\n<a href="/logout">Log out</a>`);

const loginPage = ({ token }) =>
  page(
    'Log in',
    `<form method="post" action="/login">
  <input type="hidden" name="token" value="${token}">
  <label>User <input name="user"></label>
  <label>Password <input name="password" type="password"></label>
  <button>Log in</button>
</form>`,
  );

function listPage(number) {
  const end = number * PER_PAGE;
  const rows = COMPANIES.slice(end - PER_PAGE, end).map(
    (company) =>
      `<tr class="company"><td class="number">${company.number}<td><a href="/companies/${company.number}">${company.name}</a>`,
  );
  const next = end < COMPANIES.length ? `<a rel="next" href="?page=${number + 1}">Next</a>` : '';
  return memberPage('Companies', `<table>\n${rows.join('\n')}\n</table>\n${next}`);
}

const companyPage = ({ number, name, founded, capital }) =>
  memberPage(
    name,
    `<dl>\n<dt>Founded<dd>${founded}\n<dt>Capital<dd>${capital}\n</dl>\n<a class="extract" href="/extracts/${number}.pdf">Extract</a>`,
  );

/** A PDF of one line. */
function extractOf({ number, name }) {
  const drawing = `BT /F 14 Tf 72 760 Td (Extract ${number}: ${name}) Tj ET`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>',
    `<</Length ${drawing.length}>>\nstream\n${drawing}\nendstream`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
  ];
  let body = '%PDF-1.4\n';
  let index = 'xref\n0 6\n0000000000 65535 f \n';
  for (const [at, object] of objects.entries()) {
    index += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${body}${index}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF\n`;
}

function answer({ pathname, searchParams }, form, visitor) {
  if (pathname === '/robots.txt' || pathname === '/favicon.ico') return { status: 404 };
  if (pathname === '/login') {
    visitor.isMember =
      form.get('token') === visitor.token && form.get('user') === 'reader' && form.get('password') === 'open-sesame';
    return visitor.isMember ? { location: '/companies' } : { body: loginPage(visitor) };
  }
  if (!visitor.isMember || pathname === '/logout') return { location: '/login' };
  const company = COMPANIES.find(({ number }) => pathname.includes(number));
  if (!company) return { body: listPage(Number(searchParams.get('page') ?? 1)) };
  return pathname.endsWith('.pdf')
    ? { type: 'application/pdf', body: extractOf(company) }
    : { body: companyPage(company) };
}

const server = createServer(async (request, response) => {
  let id = /\bvisitor=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1];
  if (!visitors.has(id)) {
    visitors.set((id = randomUUID()), { token: randomUUID(), isMember: false });
    response.setHeader('set-cookie', `visitor=${id}; Path=/; HttpOnly`);
  }
  const form = new URLSearchParams(await text(request));
  const reply = answer(new URL(request.url, 'http://site'), form, visitors.get(id));
  const { status = 200, type = 'text/html; charset=utf-8', location, body } = reply;
  response.writeHead(location ? 303 : status, location ? { location } : { 'content-type': type }).end(body);
});
server.listen(Number(process.argv[2] ?? 8123), '127.0.0.1', () =>
  console.log(`The register is at http://127.0.0.1:${server.address().port}/companies`),
);
