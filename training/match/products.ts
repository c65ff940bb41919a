// Made-up product catalogues. Products come in families of variants, with accessories, and each shop words them its way.
import type { Value } from '../../src/records/record.js';
import { tablesOf, type Draws, type Tables } from './tables.js';

/** A way in which the products of a family differ. */
interface Axis {
  /** How many families of a hundred state it, and of those how many have several values. */
  readonly stated: number;
  readonly varied: number;
  /** How many titles of a hundred leave it out. */
  readonly omitted: number;
  /** By what factor the price may change with it. */
  readonly priceFactor: number;
  /** Each value's spellings, divided by `|`. An empty value is the plain product. */
  readonly values: (draws: Draws, word: () => string) => string[];
}

const listed = (text: string) => (): string[] => text.split(',');
const axis = (stated: number, varied: number, omitted: number, priceFactor: number, values: Axis['values']): Axis => ({
  stated,
  varied,
  omitted,
  priceFactor,
  values,
});
const amounts = (numbers: string, spellings: string) => (): string[] =>
  numbers.split(' ').map((number) => spellings.replaceAll('#', number));
const unknownWords: Axis['values'] = (draws, word) =>
  draws.list(5, () => (draws.chance(70) ? word() : `${word()} ${word()}`));

const COLOUR = listed('black|black|blk,white,blue,red,silver,pink,green,grey|gray,purple');
const TIER = listed(',,Pro|Pro|Professional,Plus,Max,Mini,Ultra,Lite');
const PACK: Axis['values'] = () => ['', '', ...amounts('2 3 4 6 12 24', '#-Pack|Pack of #|# pk|# count')()];
const VERSION: Axis['values'] = (draws) => {
  const [first, spellings] = draws.pick<[number, string][]>(
    [2004 + draws.below(18), '#'],
    [1 + draws.below(12), '#|#.0|v#|v#.0'],
    [1 + draws.below(3), '#'],
    [10 + draws.below(20), `${draws.letters(1)}#`],
  );
  return [0, 1, 2].map((step) => (first + step === 1 ? '' : spellings.replaceAll('#', String(first + step))));
};

interface Trade {
  readonly axes: readonly Axis[];
  /** How many shops of a hundred give the maker's code, and how many families have accessories. */
  readonly coded: number;
  readonly accessories: number;
  /** How many words describe a product beyond its name. */
  readonly features: number;
  readonly fields: readonly string[];
}

const TRADES: Record<string, Trade> = {
  software: {
    axes: [
      axis(30, 85, 2, 1.3, unknownWords),
      axis(55, 45, 14, 1.3, VERSION),
      axis(35, 60, 10, 2.2, listed(',,Deluxe|Deluxe|Dlx,Standard|Std,Premium,Professional|Pro,Platinum,Home,Gold')),
      axis(25, 80, 6, 2.8, listed(',,Upgrade|Upg|Upgrade Version,Academic|Education,OEM')),
      axis(12, 85, 12, 3, amounts('1 3 5 10 25', '# User|#-User|# Users|#u')),
      axis(45, 30, 45, 1.03, listed('Windows|Win|PC|for Windows|Win XP/2000,Mac|for Mac|Macintosh,Win/Mac|PC/Mac')),
    ],
    coded: 0,
    accessories: 4,
    features: 1,
    fields: ['name', 'description', 'brand', 'price'],
  },
  devices: {
    axes: [
      axis(15, 80, 4, 1.3, unknownWords),
      axis(30, 55, 3, 1.3, VERSION),
      axis(22, 80, 1, 1.5, TIER),
      axis(25, 75, 6, 1.6, amounts('8 16 32 64 128 256', '#GB|# GB')),
      axis(25, 65, 12, 1.5, amounts('7 10.1 13.3 15.6 24 32', '#"|#-Inch|# in|# inch')),
      axis(50, 60, 22, 1.05, COLOUR),
      axis(10, 80, 12, 2.5, PACK),
      axis(5, 90, 4, 1.4, listed(',,Refurbished|Renewed')),
    ],
    coded: 75,
    accessories: 22,
    features: 4,
    fields: ['name', 'brand', 'model', 'category', 'price', 'description'],
  },
  household: {
    axes: [
      axis(50, 85, 2, 1.1, unknownWords),
      axis(45, 60, 8, 1.8, amounts('100 250 330 500 750', '#ml|# ml|#ML')),
      axis(15, 70, 12, 1.1, listed('S|Small,M|Medium,L|Large,XL')),
      axis(12, 60, 12, 1.1, listed("Men's|Mens|for Men,Women's|Womens|for Women,Kids")),
      axis(35, 70, 12, 1.03, COLOUR),
      axis(30, 70, 6, 3, PACK),
    ],
    coded: 8,
    accessories: 8,
    features: 2,
    fields: ['name', 'brand', 'price', 'category', 'variant'],
  },
};
const ACCESSORIES = 'Case,Cover,Charger,Screen Protector,Battery,Stand,Cable,Bag,Filter,Mount,Refill'.split(',');

interface Product {
  readonly brand: string;
  readonly line: readonly string[];
  /** The names for its kind, the usual one first. */
  readonly nouns: readonly string[];
  readonly features: readonly string[];
  readonly variant: readonly { readonly spellings: readonly string[]; readonly omitted: number }[];
  readonly code: string;
  readonly price: number;
  readonly blurb: readonly string[];
  /** What it is, if it is an accessory of the product that the rest describes. */
  readonly accessory?: string;
}

class Market {
  private readonly draws: Draws;
  private readonly trade: Trade;
  private readonly vocabulary: string[];
  private readonly brands: { name: string; prefix: string; words: string[] }[];
  private readonly kinds: { nouns: string[]; features: string[] }[];

  constructor(draws: Draws, trade: Trade, size: number) {
    this.draws = draws;
    this.trade = trade;
    this.vocabulary = draws.list(200 + 2 * size, draws.word);
    this.brands = draws.list(3 + Math.ceil(size / 15), () => ({
      name: draws.chance(70) ? draws.word() : `${draws.word()} ${this.word()}`,
      prefix: draws.letters(draws.pick(0, 1, 2, 3)),
      words: draws.list(3, this.word),
    }));
    this.kinds = draws.list(4 + Math.ceil(size / 30), () => ({
      nouns: draws.list(3, () => draws.list(draws.pick(1, 1, 2), this.word).join(' ')),
      features: draws.list(12, () =>
        draws.chance(85) ? this.filler() : draws.digits(2) + draws.pick('W', 'p', 'mm', 'x', ''),
      ),
    }));
  }

  private readonly word = (): string => this.draws.zipf(this.vocabulary);

  /** A word that tells nothing, though it may look as if it did. */
  private readonly filler = (): string => {
    const { draws } = this;
    if (draws.chance(75)) return this.word();
    const lookalike = draws.pick(
      'for',
      'for',
      'Windows',
      'Standard',
      'Premium',
      'Black',
      'Cable',
      'Case',
      'Large',
      '1 User',
    );
    return draws.pick(
      lookalike,
      lookalike,
      draws.digits(1),
      draws.digits(3),
      draws.letters(1),
      draws.letters(2) + draws.digits(2),
    );
  };

  family(): Product[] {
    const { draws, trade } = this;
    const [brand, kind] = [draws.zipf(this.brands), draws.zipf(this.kinds)];
    const line = draws.list(trade.coded > 50 ? draws.pick(0, 1, 1, 2) : draws.pick(1, 2, 2, 3, 4), this.word);
    if (draws.chance(30)) line.unshift(draws.from(brand.words));
    let members: Product[] = [
      {
        brand: brand.name,
        line,
        nouns: kind.nouns,
        features: draws.list(draws.below(2 * trade.features + 1), () => draws.zipf(kind.features)),
        variant: [],
        code: `${brand.prefix}${draws.letters(draws.below(3))}${draws.pick('', '-')}${draws.digits(draws.pick(3, 4, 5))}`,
        price: Math.exp(draws.between(2, 6)),
        blurb: draws.list(30, this.word),
      },
    ];
    for (const { stated, varied, omitted, priceFactor, values } of trade.axes) {
      if (!draws.chance(stated)) continue;
      const count = members.length < 4 && draws.chance(varied) ? draws.pick(2, 2, 3) : 1;
      const chosen = [...new Set(draws.shuffled(values(draws, this.word)))].slice(0, count);
      members = members.flatMap((member) =>
        chosen.map((value, at) => ({
          ...member,
          variant: value === '' ? member.variant : [...member.variant, { spellings: value.split('|'), omitted }],
          code: count > 1 && (at > 0 || draws.chance(30)) ? this.nextCode(member.code) : member.code,
          price: member.price * (at > 0 ? priceFactor ** (draws.pick(-1, 1) * draws.between(0.3, 1.2)) : 1),
        })),
      );
    }
    // Models that only their codes and prices tell apart.
    while (trade.coded > 50 && draws.chance(25)) {
      const model = draws.from(members);
      const features = model.features.map((word) => (draws.chance(25) ? draws.zipf(kind.features) : word));
      members.push({
        ...model,
        features,
        code: this.nextCode(model.code),
        price: model.price * draws.between(0.7, 1.4),
      });
    }
    for (let odds = trade.accessories; draws.chance(odds); odds = 35) {
      const [code, price] = [draws.letters(2) + draws.digits(4), members[0]!.price * draws.between(0.02, 0.3)];
      const accessory = draws.chance(70) ? draws.from(ACCESSORIES) : this.word();
      members.push({ ...draws.from(members), accessory, code, price, blurb: draws.list(30, this.word) });
    }
    return members;
  }

  private nextCode(code: string): string {
    const { draws } = this;
    if (draws.chance(35)) return code.replace(/[A-Z]{0,2}$/, draws.letters(draws.pick(1, 2)));
    return code.replace(/\d{2}(?=\d?\D*$)/, (old) =>
      String((Number(old) + 1 + draws.below(98)) % 100).padStart(2, '0'),
    );
  }

  shop(isCareful = false): (product: Product) => Value[] {
    const { draws, trade } = this;
    const hasCodes = draws.chance(trade.coded);
    const noise = isCareful ? 0.1 : draws.pick(0.2, 0.6, 1, 1.3, 1.8);
    // All in a hundred titles.
    const habits = {
      brand: draws.pick(30, 60, 95, 100),
      firm: draws.pick(0, 0, 40),
      code: hasCodes ? draws.pick(25, 55, 90) : 0,
      ownNumber: draws.pick(0, 0, 5, 35),
      noun: trade.coded > 0 ? draws.pick(70, 95, 100) : draws.pick(0, 10, 40),
      feature: draws.pick(0, 30, 60, 85),
      padding: noise * draws.pick(5, 20, 45),
      priced: draws.pick(50, 85, 100, 100),
      branded: draws.pick(10, 90, 100, 100),
    };
    const padding = draws.list(14, () => draws.list(draws.pick(1, 1, 2, 3), this.filler).join(' '));
    const [markup, ownCategories] = [draws.between(0.85, 1.1), draws.chance(60)];
    const retyped = (word: string): string[] => {
      if (draws.chance(4 * noise)) return draws.chance(65) ? [] : [this.word()];
      if (draws.chance(2 * noise)) return [draws.pick(word.slice(0, 4), word.replace(/\B[aeiou]/g, ''), `${word}s`)];
      return [draws.chance(1.2 * noise) ? draws.mistyped(word) : word];
    };
    const codeOf = ({ code }: Product): string => {
      if (draws.chance(9 * noise)) return code + draws.pick('-', '/', '') + draws.letters(draws.pick(1, 2, 3));
      if (draws.chance(4 * noise))
        return draws.pick(code.slice(0, -1), code.slice(1), code.replace(/[A-Z]/, draws.letters(1)));
      return draws.pick(code, code, code.replace('-', ''), code.replace('-', ' '));
    };

    const titleOf = (product: Product): string => {
      const maybe = (percent: number, ...words: string[]): string[] => (draws.chance(percent) ? words : []);
      const brand = maybe(habits.brand, draws.chance(85) ? product.brand : product.brand.split(' ')[0]!);
      if (brand.length > 0) brand.push(...maybe(habits.firm, draws.pick('Inc', 'Software', 'Corp', 'Systems')));
      const variant = product.variant.flatMap(({ spellings, omitted }) =>
        maybe(100 - omitted * Math.min(noise, 1.2), draws.from(spellings)),
      );
      const line = product.line.length > 1 ? product.line.flatMap(retyped) : product.line;
      if (product.accessory) {
        const host = [...brand, ...line, ...variant, ...maybe(line.length > 0 ? 25 : 100, product.nouns[0]!)];
        const parts = draws.chance(65) ? [product.accessory, 'for', ...host] : [...host, product.accessory];
        return [...parts, ...maybe(habits.code, codeOf(product))].join(' ');
      }
      const noun = maybe(
        line.length > 0 ? habits.noun : 100,
        product.nouns[draws.chance(20 * noise) ? draws.pick(1, 2) : 0]!,
      );
      const features = product.features.flatMap((word) => maybe(habits.feature, word));
      const code = [
        ...maybe(habits.code, codeOf(product)),
        ...maybe(habits.ownNumber, draws.digits(draws.pick(5, 6, 8))),
      ];
      const tail = [...maybe(habits.padding, draws.zipf(padding)), ...maybe(habits.padding / 2, draws.zipf(padding))];
      tail.push(
        ...maybe(10 * noise, ...product.blurb.slice(0, 1 + draws.below(4))),
        ...maybe(20 * noise, this.filler()),
      );
      const parts = draws.pick(
        [brand, code, line, variant, features, noun, tail],
        [brand, line, features, noun, variant, tail, code],
        [brand, line, variant, noun, features, tail, code],
      );
      return parts.flat().join(draws.chance(2 * noise) ? '-' : ' ');
    };

    return (product) => {
      const name = titleOf(product);
      const scatter = draws.chance(7 * noise)
        ? draws.between(-1, 1)
        : draws.between(-0.2, 0.2) * draws.between(0, 1 + noise);
      const blurb = draws.chance(45)
        ? product.blurb.slice(0, 12 + draws.below(18))
        : draws.list(20, () => (draws.chance(25) ? draws.from(product.blurb) : this.word()));
      const values: Record<string, Value> = {
        name,
        brand: draws.chance(habits.branded)
          ? draws.chance(6 * noise)
            ? draws.from(this.brands).name
            : product.brand
          : null,
        // Some shops put a number of their own in its place.
        model: draws.chance(hasCodes ? 90 : 60) ? (draws.chance(8 * noise) ? draws.digits(6) : codeOf(product)) : null,
        variant: product.variant.at(-1)?.spellings[0] ?? null,
        category: product.nouns[ownCategories || draws.chance(15) ? draws.pick(1, 1, 2) : 0]!,
        price: draws.chance(habits.priced) ? Math.ceil(product.price * markup * Math.exp(scatter)) - 0.01 : null,
        description: draws.chance(85) ? `${draws.maybe(40, titleOf(product))} ${blurb.join(' ')}` : null,
      };
      return trade.fields.map((field) => values[field]!);
    };
  }
}

export const TRADE_NAMES = Object.keys(TRADES);

export function productTables(trade: string, draws: Draws, size: number): Tables {
  const market = new Market(draws, TRADES[trade]!, size);
  const { fields } = TRADES[trade]!;
  return tablesOf(trade, draws, size, {
    fields,
    family: () => market.family(),
    writer: (isCareful) => market.shop(isCareful),
  });
}
