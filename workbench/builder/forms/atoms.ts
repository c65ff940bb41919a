// A form for every extraction and condition of Elog.
import type { Atom } from '../../shell/api.js';
import { fillingOf, written, type Filling, type Slot } from './slots.js';

export interface AtomForm {
  readonly title: string;
  /** The atom's name, or the blank that gives it. */
  readonly name: string | Slot;
  /** `S` and `X` stand for the rule's own variables. */
  readonly arguments: readonly (string | Slot)[];
  readonly canNegate?: boolean;
  /** The name stands between its two arguments. */
  readonly isInfix?: boolean;
}

export interface Filled {
  readonly form: AtomForm;
  readonly negated: boolean;
  readonly fillings: ReadonlyMap<Slot, Filling>;
}

const plain = (label: string, rest: Partial<Slot> = {}): Slot => ({ label, notations: ['elog'], ...rest });
const path = (label: string, rest: Partial<Slot> = {}): Slot => ({
  label,
  notations: ['css', 'xpath', 'elog'],
  ...rest,
});

const CONTEXT: Slot = { label: 'What to look for', notations: ['text', 'regex', 'css', 'xpath', 'elog'] };
const SUBJECT = plain('Of the variable', { initial: 'X', isRare: true });
const LEAST = plain('At least this many letters away', { absent: '0', placeholder: '0' });
const MOST = plain('At most this many letters away', { absent: 'inf', placeholder: 'any' });
const FOUND = plain('Name what is found', { absent: '_', placeholder: 'such as Y', isRare: true });
const DISTANCE = plain('Name its distance', { absent: '_', placeholder: 'such as D', isRare: true });

export const EXTRACTIONS: readonly AtomForm[] = [
  { title: 'Elements', name: 'subelem', arguments: ['S', path('Which elements', { placeholder: '.price' }), 'X'] },
  {
    title: 'A part of the text',
    name: 'subtext',
    arguments: ['S', { label: 'Which part', notations: ['regex', 'text', 'elog'], placeholder: '\\d+' }, 'X'],
  },
  { title: 'An attribute', name: 'subatt', arguments: ['S', plain('Its name', { placeholder: 'href' }), 'X'] },
  {
    title: 'Runs of siblings',
    name: 'subsq',
    arguments: ['S', path('Inside'), path('From'), path('To', { absent: '_', placeholder: 'the next start' }), 'X'],
  },
  { title: 'JSON in a script', name: 'subjson', arguments: ['S', path('Which elements', { initial: 'script' }), 'X'] },
  { title: 'JSON in its own text', name: 'subjson', arguments: ['S', 'X'] },
  { title: 'The main article', name: 'maincontent', arguments: ['S', 'X'] },
  { title: "The page's address", name: 'address', arguments: ['S', 'X'] },
  { title: 'The page that it links to', name: 'getDocument', arguments: ['S', 'X'] },
  { title: 'The answer to a form', name: 'submit', arguments: ['S', plain('Values', { initial: '{"q": ""}' }), 'X'] },
];

export const CONDITIONS: readonly AtomForm[] = [
  { title: 'Contains', name: 'contains', arguments: [SUBJECT, CONTEXT, FOUND] },
  { title: 'Does not contain', name: 'notcontains', arguments: [SUBJECT, CONTEXT] },
  {
    title: 'Has something before it',
    name: 'before',
    arguments: ['S', SUBJECT, CONTEXT, LEAST, MOST, FOUND, DISTANCE],
  },
  { title: 'Has something after it', name: 'after', arguments: ['S', SUBJECT, CONTEXT, LEAST, MOST, FOUND, DISTANCE] },
  { title: 'Has no such thing before it', name: 'notbefore', arguments: ['S', SUBJECT, CONTEXT, MOST] },
  { title: 'Has no such thing after it', name: 'notafter', arguments: ['S', SUBJECT, CONTEXT, MOST] },
  {
    title: 'Has a label',
    name: 'labelled',
    arguments: [SUBJECT, { label: 'The label', notations: ['text', 'regex'] }],
    canNegate: true,
  },
  {
    title: 'Is an instance of a concept',
    name: plain('Concept', { among: 'concepts' }),
    arguments: [SUBJECT],
    canNegate: true,
  },
  {
    title: 'Is an instance of a pattern',
    name: plain('Pattern', { among: 'patterns' }),
    arguments: ['_', SUBJECT],
    canNegate: true,
  },
  {
    title: 'Compares with a value',
    name: plain('Comparison', { among: ['=', '!=', '<', '<=', '>', '>='] }),
    arguments: [SUBJECT, plain('With', { placeholder: '100, "a text" or a variable' })],
    isInfix: true,
  },
  {
    title: 'Has a place among its siblings',
    name: plain('Place', { among: ['firstsibling', 'lastsibling', 'leaf'] }),
    arguments: [SUBJECT],
    canNegate: true,
  },
  {
    title: 'Is related to another node',
    name: plain('Relation', { among: ['nextsibling', 'firstsubtree', 'lastsubtree'] }),
    arguments: [SUBJECT, plain('The other variable', { initial: 'Y' })],
    canNegate: true,
  },
];

/** For what the other forms cannot say. Its one blank is the whole atom. */
export const FREE_FORM: AtomForm = { title: 'Written in Elog', name: plain('Elog'), arguments: [] };

const isSlot = (part: string | Slot): part is Slot => typeof part !== 'string';
export const slotsOf = ({ name, arguments: parts }: AtomForm): Slot[] => [name, ...parts].filter(isSlot);

export type Names = Readonly<Record<'concepts' | 'patterns', readonly string[]>>;
export const choicesOf = ({ among }: Slot, names: Names): readonly string[] | undefined =>
  typeof among === 'string' ? names[among] : among;

/** An empty form. What was filled in before stays, where it has the same blanks. */
export function blankForm(
  form: AtomForm,
  names: Names,
  [, found]: readonly [string, string],
  earlier?: Filled,
): Filled {
  const start = (slot: Slot): Filling =>
    earlier?.fillings.get(slot) ?? fillingOf(slot, slot === SUBJECT ? found : choicesOf(slot, names)?.[0]);
  return { form, negated: false, fillings: new Map(slotsOf(form).map((slot) => [slot, start(slot)])) };
}

export function writeAtom({ form, negated, fillings }: Filled, [within, found]: readonly [string, string]): string {
  const write = (part: string | Slot): string => {
    if (!isSlot(part)) return { S: within, X: found }[part] ?? part;
    const filling = fillings.get(part)!;
    return filling.value === '' && part.absent ? part.absent : written(filling);
  };
  const [name, parts] = [write(form.name), form.arguments.map(write)];
  if (form === FREE_FORM) return name;
  if (form.isInfix) return `${parts[0]} ${name} ${parts[1]}`;
  let count = parts.length;
  while (parts[count - 1] === (form.arguments[count - 1] as Slot).absent) count--;
  // The two distances come as a pair.
  if (form.arguments[count - 1] === LEAST) count++;
  return `${negated ? 'not ' : ''}${name}(${parts.slice(0, count).join(', ')})`;
}

/** The form that an atom of the wrapper fits. */
export function readAtom(
  atom: Atom,
  forms: readonly AtomForm[],
  names: Names,
  variables: readonly [string, string],
): Filled {
  const bare = (text: string): string => text.replace(/\s+/g, '');
  const attempts = forms
    .filter(({ name }) => (isSlot(name) ? choicesOf(name, names)!.includes(atom.name) : name === atom.name))
    .map((form): Filled => {
      const texts = [atom.name, ...atom.arguments];
      const parts = [form.name, ...form.arguments];
      const fillings = parts.flatMap((part, index) =>
        isSlot(part) ? [[part, fillingOf(part, texts[index])] as const] : [],
      );
      return { form, negated: atom.negated, fillings: new Map(fillings) };
    });
  const free = {
    form: FREE_FORM,
    negated: false,
    fillings: new Map([[FREE_FORM.name as Slot, { notation: 'elog', value: atom.text } as const]]),
  };
  return (
    attempts.find((filled) => bare(writeAtom(filled, variables)) === bare(atom.text).replace(/(?:,_)+\)$/, ')')) ?? free
  );
}
