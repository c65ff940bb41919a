import { expect, test } from 'vitest';
import { harvested, jsonLd } from './support.js';

// For each ready domain: a page with no embedded data, the same thing in JSON-LD, and the record of both.
const DOMAINS = {
  product: [
    `<html lang="de"><title>Messinglampe kaufen</title><h1>Messinglampe</h1><img src="https://shop.example/l.jpg">
     <p><s>1.499,00 €</s> 1.299,00 €<p>Leider nicht auf Lager
     <ul><li>Hersteller: Lumo<li>Art.-Nr.: L-0042<li>EAN: 4006381333931</ul>`,
    {
      '@type': 'Product',
      name: 'Messinglampe',
      image: ['https://shop.example/l.jpg'],
      brand: { '@type': 'Brand', name: 'Lumo' },
      sku: 'L-0042',
      gtin13: '4006381333931',
      offers: { price: '1299.00', priceCurrency: 'EUR', availability: 'https://schema.org/OutOfStock' },
    },
    {
      name: 'Messinglampe',
      price: 1299,
      currency: 'EUR',
      availability: 'Out of stock',
      brand: 'Lumo',
      sku: 'L-0042',
      gtin: '4006381333931',
      image: 'https://shop.example/l.jpg',
    },
  ],
  article: [
    `<title>The bridge reopens - Town News</title><article><h1>The bridge reopens</h1>
     <p>By Staff Reporter | 3 April 2024<p>${'The old bridge carries traffic again, after two years of work. '.repeat(12)}</article>`,
    {
      '@type': 'NewsArticle',
      headline: 'The bridge reopens',
      author: [{ '@type': 'Person', name: 'Staff Reporter' }],
      datePublished: '2024-04-03T08:00:00Z',
      articleBody: 'The old bridge carries traffic again, after two years of work.',
    },
    {
      headline: 'The bridge reopens',
      author: 'Staff Reporter',
      published: '2024-04-03',
      body: expect.stringContaining('carries traffic again'),
    },
  ],
  job: [
    `<title>Night baker | Jobs</title><h1>Night baker</h1><dl><dt>Employer<dd>Corner Bakery<dt>Location<dd>Leeds
     <dt>Hours<dd>Full time<dt>Posted<dd>3 April 2024<dt>Closing date<dd>1 May 2024</dl>`,
    {
      '@type': 'JobPosting',
      title: 'Night baker',
      hiringOrganization: { name: 'Corner Bakery' },
      jobLocation: { address: { addressLocality: 'Leeds' } },
      employmentType: 'FULL_TIME',
      datePosted: '2024-04-03',
      validThrough: '2024-05-01',
    },
    {
      title: 'Night baker',
      company: 'Corner Bakery',
      location: 'Leeds',
      employment_type: 'Full-time',
      posted: '2024-04-03',
      closes: '2024-05-01',
    },
  ],
  event: [
    `<title>Spring concert</title><h1>Spring concert</h1><p>When: 3 April 2024, 7pm<p>Where: Town Hall
     <p>Tickets: £12<p>Presented by Town Choir`,
    {
      '@type': 'MusicEvent',
      name: 'Spring concert',
      startDate: '2024-04-03T19:00',
      location: { name: 'Town Hall' },
      offers: { price: 12, priceCurrency: 'GBP' },
      organizer: { name: 'Town Choir' },
    },
    {
      name: 'Spring concert',
      starts: '2024-04-03T19:00:00',
      venue: 'Town Hall',
      price: 12,
      currency: 'GBP',
      organiser: 'Town Choir',
    },
  ],
  recipe: [
    `<title>Flatbread recipe</title><h1>Flatbread</h1><p>Serves 4<p>Prep: 10 mins | Cook: 5 mins
     <h2>Ingredients</h2><button>Save</button><ul><li>200 g flour, sifted<li>120 ml water<li>salt</ul>
     <h2>Method</h2><ol><li>Knead the dough.<li>Roll it out.<li>Fry it.</ol>`,
    {
      '@type': 'Recipe',
      name: 'Flatbread',
      recipeYield: 4,
      prepTime: 'PT10M',
      cookTime: 'PT5M',
      recipeIngredient: ['200 g flour, sifted', '120 ml water', 'salt'],
      recipeInstructions: ['Knead the dough.', 'Roll it out.', 'Fry it.'].map((text) => ({ text })),
    },
    {
      name: 'Flatbread',
      servings: '4',
      prep_time: 'PT10M',
      cook_time: 'PT5M',
      ingredients: ['200 g flour, sifted', '120 ml water', 'salt'],
      steps: ['Knead the dough.', 'Roll it out.', 'Fry it.'],
    },
  ],
  property: [
    `<title>Bright flat by the park</title><h1>Bright flat by the park</h1><p>£250,000<p>12 Mill Road, Leeds
     <p>2 bedrooms · 1 bath · 64 m²`,
    {
      '@type': 'Apartment',
      name: 'Bright flat by the park',
      offers: { price: 250000, priceCurrency: 'GBP' },
      address: { streetAddress: '12 Mill Road', addressLocality: 'Leeds' },
      accommodationCategory: 'Flat',
      numberOfBedrooms: 2,
      numberOfBathroomsTotal: 1,
      floorSize: { value: 64, unitText: 'm²' },
    },
    {
      title: 'Bright flat by the park',
      price: 250000,
      currency: 'GBP',
      address: '12 Mill Road, Leeds',
      type: 'Apartment',
      bedrooms: 2,
      bathrooms: 1,
      floor_area: '64 m²',
    },
  ],
  book: [
    `<h1>Tides</h1><p>by Ann Example<ul><li>Publisher: Quay Press<li>Published: 2019<li>ISBN: 9780000000002<li>Pages: 212</ul>`,
    {
      '@type': 'Book',
      name: 'Tides',
      author: { name: 'Ann Example' },
      publisher: 'Quay Press',
      datePublished: '2019',
      isbn: '9780000000002',
      numberOfPages: 212,
    },
    {
      title: 'Tides',
      author: 'Ann Example',
      publisher: 'Quay Press',
      published: '2019',
      isbn: '9780000000002',
      pages: 212,
    },
  ],
  film: [
    `<h1>Tides</h1><p>PG-13<dl><dt>Directed by<dd>Ann Example<dt>Genre<dd>Drama<dt>Running time<dd>95 min</dl>`,
    {
      '@type': 'Movie',
      name: 'Tides',
      director: { name: 'Ann Example' },
      genre: 'Drama',
      duration: 'PT95M',
      contentRating: 'PG-13',
    },
    { title: 'Tides', director: 'Ann Example', genre: 'Drama', duration: 'PT1H35M', age_rating: 'PG-13' },
  ],
  vehicle: [
    `<h1>Quay Estate</h1><p>£9,500<table><tr><th>Make<td>Quay<tr><th>Engine<td>1.6 L<tr><th>Height<td>1.48 m<tr><th>Kerb weight<td>1290 kg</table>`,
    {
      '@type': 'Car',
      name: 'Quay Estate',
      offers: { price: 9500 },
      manufacturer: 'Quay',
      vehicleEngine: { name: '1.6 L' },
      height: { value: 1.48, unitText: 'm' },
      weight: { value: 1290, unitText: 'kg' },
    },
    { name: 'Quay Estate', price: 9500, manufacturer: 'Quay', engine: '1.6 L', height: '1.48 m', weight: '1290 kg' },
  ],
  business: [
    `<h1>Corner Bakery</h1><p>12 Mill Road, Leeds<p>+44 20 7946 0123<p>shop@bakery.example<p>Opening hours: Mo-Sa 7-14`,
    {
      '@type': 'Bakery',
      name: 'Corner Bakery',
      address: { streetAddress: '12 Mill Road', addressLocality: 'Leeds' },
      telephone: '+44 20 7946 0123',
      email: 'shop@bakery.example',
      openingHours: 'Mo-Sa 7-14',
    },
    {
      name: 'Corner Bakery',
      address: '12 Mill Road, Leeds',
      phone: '+44 20 7946 0123',
      email: 'shop@bakery.example',
      hours: 'Mo-Sa 7-14',
    },
  ],
};

test.each(Object.keys(DOMAINS))('the domain %s reads a plain page', async (domain) => {
  const [html, , record] = DOMAINS[domain];
  expect(await harvested(html, { domain })).toMatchObject({ records: [record], warnings: [] });
});

test.each(Object.keys(DOMAINS))('the domain %s reads JSON-LD', async (domain) => {
  const [, data, record] = DOMAINS[domain];
  expect(await harvested(`<html>${jsonLd(data)}`, { domain })).toMatchObject({ records: [record], warnings: [] });
});

test("a job's company and pay are known by their shape", async () => {
  const html = '<h1>Night baker</h1><ul><li>Corner Bakery Ltd<li>£25,000 - £28,000 per annum<li>Full-time</ul>';
  expect((await harvested(html, { domain: 'job' })).records).toMatchObject([
    { company: 'Corner Bakery Ltd', salary: '£25,000 - £28,000 per annum' },
  ]);
});

test("a job's company is the part of the title that the page repeats", async () => {
  const html = `<title>Night baker - Elm, TX - Corner Bakery | Jobs</title>
    <h1>Night baker</h1><p>Elm, TX<p>Corner Bakery<p>Apply now`;
  expect((await harvested(html, { domain: 'job' })).records).toMatchObject([
    { company: 'Corner Bakery', location: 'Elm, TX' },
  ]);
});

test("a step's time is not the recipe's", async () => {
  const html = '<h1>Soup</h1><h2>Method</h2><ol><li>Mix it all well.<li>Cook for 5 min.<li>Bake for an hour.</ol>';
  expect((await harvested(html, { domain: 'recipe' })).records).toMatchObject([{ cook_time: null }]);
});

test("an event's facts are read from its sentences", async () => {
  const html = '<h1>Folk Evening</h1><p>The cloakroom is £2. Admission is £14. We meet at Town Hall. Come early.';
  expect((await harvested(html, { domain: 'event' })).records).toMatchObject([{ price: 14, venue: 'Town Hall' }]);
});

test.each(['Parking costs £5.', 'Drinks cost £5.'])('%j gives a free event no price', async (sentence) => {
  const html = `<h1>Folk Evening</h1><p>Date: 3 April 2031<p>Entry is free. ${sentence}`;
  expect((await harvested(html, { domain: 'event' })).records).toMatchObject([{ price: null }]);
});

test.each([
  ['a footer', '<footer><p>© Quay Kitchen. <a href="/p">Privacy</a></footer>'],
  ['comments', '<h2>Comments</h2><ul><li>Lovely!<li>Too salty.</ul>'],
  ['the next section', '<h2>Storage</h2><ul><li>Keep it cold.<li>Eat it soon.</ul>'],
])('steps under subheadings end before %s', async (_what, rest) => {
  const html = `<h1>Soup</h1><p>Serves 4<h2>Method</h2><h3>Base</h3><ol><li>Fry the leeks.<li>Simmer.</ol>
    <h3>To finish</h3><ol><li>Blend.<li>Season.</ol>${rest}`;
  expect((await harvested(html, { domain: 'recipe' })).records).toMatchObject([
    { steps: ['Fry the leeks.', 'Simmer.', 'Blend.', 'Season.'] },
  ]);
});

test('a date with no label fills one field only', async () => {
  const job = (title, day) =>
    `<li><p>${day} Dec 2026</p><h3><a href="/${title}">${title}</a></h3><dl><dt>Where<dd>Oslo ${day}<dt>Employer<dd>${title} Co</dl>`;
  const jobs = ['Pilot', 'Florist', 'Dentist', 'Baker'].map((title, at) => job(title, at + 13));
  const { records } = await harvested(`<html lang=en><h1>Jobs</h1><ul>${jobs.join('')}</ul>`, { domain: 'job' });
  expect(records[0]).toMatchObject({ title: 'Pilot', location: 'Oslo 13', posted: '2026-12-13', closes: null });
});
