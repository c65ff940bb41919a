// Made-up directories: businesses, some of them chains with many branches, and people, some of them relatives.
import type { Value } from '../../src/records/record.js';
import { tablesOf, type Draws, type Tables } from './tables.js';

const WAYS = ['Street|St|St.', 'Street|St', 'Road|Rd', 'Avenue|Ave', 'Lane|Ln', 'Square|Sq'].map((way) =>
  way.split('|'),
);
const LEGAL_FORMS = ['Ltd', 'Inc.', 'GmbH', '& Co', 'LLC'];

interface Entry {
  readonly name: readonly string[];
  /** The word for its trade, or a middle name, which is often left out. */
  readonly extra: string;
  readonly number: number;
  readonly street: string;
  readonly way: readonly string[];
  readonly town: string;
  readonly phone: string;
}

export function directoryTables(origin: 'businesses' | 'people', draws: Draws, size: number): Tables {
  const words = (count: number): string[] => draws.list(Math.ceil(count), draws.word);
  const [common, rare, trades] = [words(30 + size / 6), words(100 + 3 * size), words(12)];
  const [streets, towns] = [words(4 + size / draws.pick(3, 30)), words(draws.pick(1, 3, 20))];
  const [numbers, chains] = [draws.pick(5, 40, 300), draws.pick(0, 10, 30, 100)];
  const place = (): Omit<Entry, 'name' | 'extra'> => ({
    number: 1 + draws.below(numbers),
    street: draws.maybe(10, draws.pick('North ', 'South ', 'Upper ')) + draws.zipf(streets),
    way: draws.from(WAYS),
    town: draws.zipf(towns),
    phone: `555${draws.digits(7)}`,
  });

  const businesses = (): Entry[] => {
    const name = draws.list(draws.pick(1, 2, 2, 3), () => draws.zipf(draws.pick(common, rare, rare)));
    const members: Entry[] = [{ name, extra: draws.zipf(trades), ...place() }];
    const branches = draws.chance(chains) ? draws.below(draws.pick(3, 6, size / 3)) : 0;
    const isNamedByPlace = draws.chance(25);
    for (let count = 0; count < branches; count++) {
      const [sibling, own] = [draws.from(members), place()];
      const shared = draws.pick({}, { number: sibling.number }, { street: sibling.street, way: sibling.way });
      const branch = { ...sibling, ...own, ...shared, name: isNamedByPlace ? [...name, draws.from(streets)] : name };
      if (!members.some(({ number, street }) => number === branch.number && street === branch.street))
        members.push(branch);
    }
    // Neighbours in one building, and strangers with a word in common.
    if (draws.chance(8)) members.push({ ...members[0]!, name: [draws.from(rare)], phone: place().phone });
    if (draws.chance(15)) members.push({ ...members[0]!, ...place(), name: [draws.zipf(common), ...name.slice(1)] });
    return members;
  };
  const people = (): Entry[] => {
    const [surname, home] = [draws.zipf(rare), place()];
    const members = [...new Set(draws.list(draws.pick(1, 1, 1, 2, 3), () => draws.zipf(common)))].map((given) => ({
      name: [given, surname],
      extra: draws.zipf(common),
      ...(draws.chance(50) ? home : place()),
    }));
    return draws.chance(4) ? [...members, { ...members[0]!, name: [...members[0]!.name, 'Jr'] }] : members;
  };

  const writer = (isCareful = false): ((entry: Entry) => Value[]) => {
    const noise = isCareful ? 0.2 : draws.pick(0.3, 1, 2);
    const extras = origin === 'people' ? draws.pick(0, 0, 30) : draws.pick(40, 85, 100);
    const [legalForms, gaps] = [draws.pick(0, 0, 30), draws.pick(0, 0, 15)];
    const typed = (word: string): string => (draws.chance(5 * noise) ? draws.mistyped(word) : word);
    const unlessMissing = (text: string): Value => (draws.chance(gaps) ? null : text);
    return (entry) => {
      const name = entry.name.map(typed);
      if (origin === 'people' && draws.chance(5 * noise)) name[0] = `${name[0]![0]}.`;
      if (draws.chance(extras))
        name.splice(origin === 'people' ? 1 : draws.chance(90) ? name.length : 0, 0, entry.extra);
      if (origin === 'businesses' && draws.chance(legalForms)) name.push(draws.from(LEGAL_FORMS));
      const number = draws.chance(2 * noise) ? '' : `${entry.number} `;
      const street = `${number}${typed(entry.street)} ${draws.from(entry.way)}${draws.maybe(5 * noise, `, Unit ${draws.digits(1)}`)}`;
      const phone = draws.chance(5 * noise) ? place().phone : entry.phone;
      return [
        name.join(' '),
        unlessMissing(street),
        unlessMissing(draws.chance(2 * noise) ? draws.from(towns) : entry.town),
        unlessMissing(phone.replace(/(...)(...)/, draws.pick('$1-$2-', '($1) $2 ', '$1$2'))),
      ];
    };
  };
  const family = origin === 'people' ? people : businesses;
  return tablesOf(origin, draws, size, { fields: ['name', 'street', 'town', 'phone'], family, writer });
}
