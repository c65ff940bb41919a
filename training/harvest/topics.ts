// What generated pages are about. No feature sees a word, so a few topics stand for any request.
import type { Dice } from './dice.js';

/** A value as the page shows it, and then as programs write it, if that differs. */
export type Spellings = readonly [shown: string, ...others: string[]];

export interface Fact {
  /** Its JSON Schema. */
  readonly schema: Readonly<Record<string, unknown>>;
  readonly labels: readonly string[];
  readonly value: (dice: Dice) => Spellings;
  /** Clauses that state it, and clauses that state something else of its type. `#` is the value. */
  readonly clauses?: readonly string[];
  readonly decoys?: readonly string[];
  /** The labels of other things of its type. */
  readonly otherLabels?: readonly string[];
  /** Whether pages show it with no label. */
  readonly standsAlone?: boolean;
  /** Some of its values, which an ontology lists. */
  readonly instances?: readonly string[];
  /** The classes of lookalikes. */
  readonly otherClasses?: readonly string[];
  /** Its property in embedded data, if that is not its name. */
  readonly property?: string;
}

export interface Topic {
  readonly type: string;
  readonly facts: Readonly<Record<string, Fact>>;
}

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const text = (description?: string): Fact['schema'] => ({ type: 'string', description });
const number = (description?: string): Fact['schema'] => ({ type: 'number', description });
const date = (description?: string): Fact['schema'] => ({ type: 'string', format: 'date', description });
const list = { type: 'array', items: { type: 'string' } };

const day = ({ pick, between }: Dice): Spellings => {
  const [year, month, own] = [between(2005, 2030), between(1, 12), between(13, 28)];
  const iso = `${year}-${String(month).padStart(2, '0')}-${own}`;
  return [
    pick(
      `${own} ${MONTHS[month - 1]} ${year}`,
      `${MONTHS[month - 1]} ${own}, ${year}`,
      iso,
      `${own} ${MONTHS[month - 1]!.slice(0, 3)} ${year}`,
    ),
    iso,
  ];
};
const amount =
  (low: number, high: number, ...periods: string[]) =>
  ({ pick, between }: Dice): Spellings => {
    const value = between(low, high) + (high < 1000 ? pick(0, 0.5, 0.99) : 0);
    const shown = pick('£', '$', '€') + value.toLocaleString('en', { minimumFractionDigits: value % 1 ? 2 : 0 });
    return periods.length > 0 ? [`${shown} ${pick(...periods)}`, String(value), shown] : [shown, String(value)];
  };
const count =
  (low: number, high: number, unit = '') =>
  ({ between }: Dice): Spellings => {
    const value = between(low, high);
    return [`${value}${unit}`, String(value)];
  };
const person = ({ proper }: Dice): Spellings => [proper(2)];
const place = ({ proper, pick }: Dice): Spellings => [proper(pick(1, 1, 2))];
const plain = ({ words, proper, pick }: Dice): Spellings => [pick(words(1), words(2), proper(1), proper(2), words(4))];
const oneOf =
  (...values: string[]) =>
  ({ pick }: Dice): Spellings => [pick(...values)];
const several =
  (one: (dice: Dice) => Spellings) =>
  (dice: Dice): Spellings =>
    Array.from({ length: dice.between(2, 6) }, () => one(dice)[0]) as [string, ...string[]];
const enumerated = (labels: string[], values: string[], clauses: string[]): Fact => ({
  schema: { enum: values },
  labels,
  value: oneOf(...values),
  clauses,
  standsAlone: true,
});

const known = (labels: string[], instances: string[]): Fact => ({
  schema: text(),
  labels,
  value: (dice) => (dice.between(0, 3) > 0 ? [dice.pick(...instances)] : place(dice)),
  instances,
  standsAlone: true,
});

const price: Fact = {
  schema: number(),
  labels: ['Price', 'Our price', 'Now'],
  value: amount(3, 900),
  clauses: [
    'the price is #',
    'it costs #',
    'it is priced at #',
    'it is yours for #',
    'we sell it for #',
    'the price of # includes tax',
  ],
  decoys: [
    'delivery costs #',
    'a spare lid costs #',
    'engraving is priced at #',
    'you save #',
    'shipping is free over #',
    'the old price was #',
    'we gave # to charity',
    'insurance costs #',
  ],
  otherLabels: ['List price', 'Was', 'Shipping', 'You save', 'Members price', 'Regular price', 'Assembly'],
  otherClasses: ['old-price', 'list-price', 'price-was', 'shipping-price'],
  standsAlone: true,
};
const telephone: Fact = {
  schema: text(),
  labels: ['Phone', 'Telephone', 'Tel'],
  value: ({ between, pick }) => [
    pick(
      `(${between(200, 999)}) 555-0${between(100, 199)}`,
      `${between(200, 999)}-555-0${between(100, 199)}`,
      `+44 20 7946 0${between(100, 999)}`,
    ),
  ],
  clauses: ['call us on #', 'our phone number is #'],
  decoys: ['the fax is #'],
  otherLabels: ['Fax'],
  standsAlone: true,
  property: 'telephone',
};
const address: Fact = {
  schema: text(),
  labels: ['Address'],
  value: ({ between, proper, pick }) => [
    `${between(1, 900)} ${proper(1)} ${pick('Street', 'Road', 'Ave')}, ${proper(1)}`,
  ],
  standsAlone: true,
};

export const TOPICS: readonly Topic[] = [
  {
    type: 'Product',
    facts: {
      price,
      sku: {
        schema: text(),
        labels: ['SKU', 'Item no', 'Ref'],
        value: ({ between, pick }) => [pick('AB-', 'K', '00', '') + between(1000, 999999)],
      },
      brand: { schema: text(), labels: ['Brand'], value: place, clauses: ['the brand is #'] },
      material: known(['Material'], ['Walnut', 'Bronze', 'Linen', 'Slate', 'Wicker']),
      vehicleEngine: {
        schema: { ...text(), title: 'Engine' },
        labels: ['Engine', 'Standard engine'],
        value: ({ between, pick, words }) => [
          `${between(1, 5)}.${between(0, 9)}L ${pick('V6', words(2), `${between(90, 400)} hp`)}`,
        ],
        standsAlone: true,
      },
      colour: {
        schema: text(),
        labels: ['Colour'],
        value: plain,
        clauses: ['the colour is #', 'its colour is #'],
        decoys: ['we like the colour very much', 'colour and shape vary in #'],
      },
      weight: {
        schema: text(),
        labels: ['Weight', 'Net weight'],
        value: count(1, 90, ' kg'),
        clauses: ['it weighs #', 'its weight is #'],
        decoys: ['the shelf holds #'],
        otherLabels: ['Load'],
        standsAlone: true,
      },
      warranty: {
        schema: text('how long the guarantee lasts'),
        labels: ['Warranty', 'Guarantee'],
        value: count(2, 30, ' months'),
        clauses: ['the warranty is #', 'it has a guarantee of #', 'the warranty runs for #'],
        decoys: ['delivery takes #'],
      },
      condition: enumerated(
        ['Condition'],
        ['Unused', 'Refurbished', 'Damaged'],
        ['its condition is #', 'it is sold in # condition'],
      ),
      features: { schema: list, labels: ['Features'], value: several(({ words, between }) => [words(between(2, 7))]) },
      description: {
        schema: text(),
        labels: ['Description'],
        value: ({ words, proper, between }) => [`${proper(1)} ${words(between(8, 40))}.`],
      },
      inStock: {
        schema: { type: 'boolean' },
        labels: ['In stock'],
        value: ({ pick }) => pick<Spellings>(['Yes', 'true'], ['No', 'false']),
      },
    },
  },
  {
    type: 'JobPosting',
    facts: {
      hiringOrganization: {
        schema: { ...text(), title: 'Company' },
        labels: ['Company', 'Company name', 'Recruiter'],
        value: ({ proper, pick }) => [`${proper(2)} ${pick('Ltd', 'Inc', 'LLC', proper(1), proper(1))}`],
        standsAlone: true,
      },
      jobLocation: {
        schema: { ...text('the town of the office'), title: 'Location' },
        labels: ['Location', 'Job location', 'Town'],
        value: ({ proper, pick }) => [`${proper(1)}, ${pick('TX', 'NY', 'WA')}`],
        clauses: ['the role is based in #', 'the location is #'],
        standsAlone: true,
      },
      salary: {
        schema: number(),
        labels: ['Salary', 'Annual salary'],
        value: amount(20000, 90000, 'a year', 'per annum'),
        clauses: [
          'the salary is #',
          'we offer a salary of #',
          'the role pays #',
          'you will earn #',
          'the starting salary will be #',
        ],
        decoys: [
          'there is a bonus of #',
          'our turnover is #',
          'we pay a relocation allowance of #',
          'you will manage a budget of #',
        ],
        otherLabels: ['Bonus'],
        standsAlone: true,
        property: 'baseSalary',
      },
      pay: {
        schema: text(),
        labels: ['Pay'],
        value: amount(12, 90, 'an hour', 'per day'),
        clauses: ['pay is #', 'you will be paid #'],
        decoys: ['lunch is #'],
        standsAlone: true,
        property: 'baseSalary',
      },
      due: {
        schema: date('the last day to send an application, or to apply'),
        labels: ['Due', 'Apply by', 'Due date'],
        value: day,
        clauses: [
          'apply by #',
          'applications are due on #',
          'send your application before #',
          'you must apply no later than #',
          'applications close on #',
        ],
        decoys: ['interviews are on #', 'we were founded on #', 'the contract starts on #'],
        otherLabels: ['Interviews', 'Start'],
      },
      datePosted: {
        schema: { ...date(), title: 'Posted' },
        labels: ['Posted', 'Date posted', 'Listed'],
        value: day,
        clauses: ['it was posted on #'],
        otherLabels: ['Expires'],
        standsAlone: true,
      },
      contract: enumerated(
        ['Contract'],
        ['Permanent', 'Seasonal', 'Freelance'],
        ['the contract is #', 'this is a # contract'],
      ),
      skills: { schema: list, labels: ['Skills', 'Key skills'], value: several(plain), clauses: ['the skills are #'] },
    },
  },
  {
    type: 'Apartment',
    facts: {
      rent: {
        schema: number('the monthly rent'),
        labels: ['Rent', 'Monthly rent'],
        value: amount(500, 3000, 'a month', 'per month'),
        clauses: ['the rent is #', 'it rents for #', 'it is let at a rent of #', 'rent comes to #'],
        decoys: ['bills come to #', 'the agency fee is #', 'a garage is #'],
        otherLabels: ['Fee'],
      },
      deposit: {
        schema: text(),
        labels: ['Deposit'],
        value: amount(1000, 4000),
        clauses: ['the deposit is #', 'we ask for a deposit of #', 'a # deposit is required'],
        decoys: ['cleaning costs #'],
      },
      built: {
        schema: { type: 'integer', description: 'the year of construction' },
        labels: ['Built', 'Year built', 'Construction'],
        value: count(1850, 2020),
        clauses: ['it was built in #', 'the block, built in #, is quiet', 'construction ended in #'],
        decoys: ['it was renovated in #', 'the roof dates from #'],
        otherLabels: ['Renovated'],
      },
      opened: {
        schema: text(),
        labels: ['Opened'],
        value: count(1900, 2020),
        clauses: ['it opened in #', 'the doors first opened in #'],
        decoys: ['a wing was added in #'],
      },
      rooms: {
        schema: { type: 'integer' },
        labels: ['Rooms', 'Number of rooms'],
        value: count(2, 9),
        clauses: ['it has # rooms', 'there are # bright rooms', 'the number of rooms is #'],
        decoys: ['there are # flats in the block', 'the station is # stops away', 'the rooms have # windows'],
        otherLabels: ['Floor'],
      },
      numberOfBedrooms: {
        schema: { type: 'integer', title: 'Bedrooms' },
        labels: ['Bedrooms'],
        value: count(1, 6, ' bedrooms'),
        clauses: ['it has #'],
        standsAlone: true,
      },
      floorSize: {
        schema: { ...text(), title: 'Size' },
        labels: ['Size'],
        value: count(30, 200, ' m²'),
        clauses: ['its size is #'],
        otherLabels: ['Garden'],
        standsAlone: true,
      },
      district: {
        schema: text('the neighbourhood where it is situated'),
        labels: ['District', 'Neighbourhood'],
        value: place,
        clauses: ['it is situated in #', 'it lies in the district of #', 'the neighbourhood is #'],
        decoys: ['the district is served by trains to #', 'the owner lives in #'],
      },
      address,
    },
  },
  {
    type: 'Event',
    facts: {
      price: {
        ...price,
        schema: { ...number(), title: 'Tickets' },
        labels: ['Tickets', 'Price'],
        clauses: ['tickets are #', 'tickets cost #', 'it costs #', 'tickets start at #', 'the price is # on the door'],
        decoys: ['the cloakroom costs #', 'a programme costs #', 'drinks are #', 'parking is #'],
      },
      startDate: {
        schema: { ...date(), title: 'Date' },
        labels: ['Date', 'Start date'],
        value: day,
        clauses: ['it takes place on #', 'it starts on #'],
        decoys: ['booking ends on #'],
        otherLabels: ['Updated'],
        standsAlone: true,
      },
      location: {
        schema: { ...text('where it is held'), title: 'Venue' },
        labels: ['Venue', 'Location'],
        value: person,
        clauses: ['it is held at #', 'the venue is #', 'it is based in #', 'we are located in #'],
        decoys: ['the band comes from #'],
      },
      length: {
        schema: { type: 'string', format: 'duration', description: 'how long it lasts' },
        labels: ['Length'],
        value: ({ between }) => ((minutes) => [`${minutes} minutes`, `PT${minutes}M`])(between(15, 59)),
        clauses: ['it lasts #', 'its length is #'],
        decoys: ['the interval is #'],
        otherLabels: ['Interval'],
      },
      capacity: {
        schema: { type: 'integer', description: 'how many seats there are' },
        labels: ['Capacity', 'Seats'],
        value: count(40, 900),
        clauses: ['there are # seats', 'the hall seats #', 'it has a capacity of #'],
        decoys: ['the choir has # members'],
      },
      organiser: {
        schema: text(),
        labels: ['Organiser'],
        value: person,
        clauses: ['the organiser is #'],
        decoys: ['the organiser thanks the town of #'],
      },
      speakers: {
        schema: list,
        labels: ['Speakers'],
        value: several(person),
        clauses: ['the speakers are #', 'speakers include #'],
      },
    },
  },
  {
    type: 'Restaurant',
    facts: {
      phone: telephone,
      address,
      email: {
        schema: text(),
        labels: ['Email', 'E-mail address'],
        value: ({ words }) => [`${words(1)}@${words(1)}.example`],
        clauses: ['email us at #'],
        standsAlone: true,
      },
      website: {
        schema: { type: 'string', format: 'uri' },
        labels: ['Website'],
        value: ({ words }) => [`www.${words(1)}.example`],
        standsAlone: true,
        property: 'url',
      },
      cuisine: known(['Cuisine', 'Cuisines'], ['Basque', 'Nordic', 'Creole', 'Persian', 'Vegan', 'Alpine']),
      dress: enumerated(['Dress', 'Dress code'], ['Casual', 'Smart', 'Formal'], ['dress is #']),
      tags: { schema: list, labels: ['Tags'], value: several(({ words }) => [words(1)]) },
    },
  },
  {
    type: 'Book',
    facts: {
      author: {
        schema: text(),
        labels: ['Author', 'Author(s)'],
        value: person,
        clauses: ['it was written by #', 'the author is #'],
        decoys: ['the author grew up in #'],
        otherLabels: ['Illustrator'],
      },
      publisher: { schema: text(), labels: ['Publisher'], value: place, clauses: ['the publisher is #'] },
      datePublished: {
        schema: { ...date(), title: 'Published' },
        labels: ['Published', 'Released', 'First published'],
        value: day,
        clauses: ['it was published on #'],
        decoys: ['the sequel is due on #'],
        otherLabels: ['Reviewed'],
        standsAlone: true,
      },
      isbn: {
        schema: text(),
        labels: ['ISBN', 'ISBN-13'],
        value: ({ between }) => [`978${between(10000, 99999)}${between(10000, 99999)}`],
        standsAlone: true,
      },
      pages: {
        schema: { type: 'integer' },
        labels: ['Pages'],
        value: count(60, 900),
        clauses: ['it has # pages', 'its # pages fly by'],
        decoys: ['it has # maps'],
      },
      year: { schema: text(), labels: ['Year'], value: count(1900, 2025) },
      binding: known(['Binding'], ['Cloth', 'Leather', 'Spiral', 'Board', 'Stapled']),
      notice: {
        schema: text(),
        labels: ['Notice'],
        value: ({ words, proper, between }) => [`${proper(1)} ${words(between(5, 16))}.`],
      },
      contentRating: {
        schema: { ...text(), title: 'Rated' },
        labels: ['Rated', 'Rating'],
        value: ({ pick, words, between }) => [pick('PG', 'R', `Rated PG-13 for ${words(between(3, 12))}.`)],
        standsAlone: true,
      },
      language: { schema: text(), labels: ['Language', 'Original language'], value: place },
      genres: { schema: list, labels: ['Genres', 'Genre'], value: several(place), property: 'genre' },
    },
  },
  {
    type: 'Recipe',
    facts: {
      ingredients: {
        schema: list,
        labels: ['Ingredients'],
        value: several(({ between, words, pick }) => [
          pick(
            `${between(1, 400)} g ${words(1)}`,
            `${between(1, 9)} ${words(2)}`,
            `${between(1, 4)} tsp ${words(1)}`,
            words(1),
          ),
        ]),
        property: 'recipeIngredient',
      },
      steps: {
        schema: list,
        labels: ['Steps'],
        value: several(({ between, words, proper, pick }) => [
          `${pick('Mix', 'Bake', proper(1))} the ${words(between(1, 12))}.`,
        ]),
        property: 'recipeInstructions',
      },
      serves: { schema: text(), labels: ['Serves'], value: count(2, 12), clauses: ['it serves #'] },
      prep: {
        schema: { type: 'string', format: 'duration' },
        labels: ['Prep', 'Prep time'],
        value: ({ between }) => ((minutes) => [`${minutes} mins`, `PT${minutes}M`])(between(5, 59)),
        otherLabels: ['Rest'],
      },
    },
  },
];
