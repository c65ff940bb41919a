// What the front end sends.
import { z } from 'zod';
import { FIELD_TYPES } from '../../extract/elog/syntax/directives.js';
import { COMPARATORS } from '../../values/comparators.js';

const text = z.string();
const index = z.number().int().min(0);
const oneLine = z.string().regex(/^[^\r\n]*$/);

/** What the user pointed at. `take` is `text`, `link`, `image` or `@` and the name of an attribute. */
export const pick = z.object({
  page: text,
  node: index,
  range: z.tuple([index, index, index, index]).optional(),
  take: text.optional(),
  /** Whether just this node is meant, and not the whole of a text that it is a part of. */
  isExact: z.boolean().optional(),
});

const settings = z.object({
  label: oneLine.optional(),
  hidden: z.boolean().optional(),
  isRecord: z.boolean().optional(),
  isKey: z.boolean().optional(),
  options: z
    .object({
      type: z.enum(FIELD_TYPES).optional(),
      count: z.enum(['one', 'many']).optional(),
      required: z.boolean().optional(),
      fallback: z.boolean().optional(),
      locale: oneLine.optional(),
      scale: z.number().optional(),
      default: oneLine.optional(),
      join: oneLine.optional(),
      keep: z
        .array(z.object({ operator: z.enum(COMPARATORS), value: oneLine }))
        .readonly()
        .optional(),
    })
    .optional(),
});

const editOf = <Kind extends string, Shape extends z.ZodRawShape>(
  kind: Kind,
  shape: Shape,
): z.ZodObject<{ kind: z.ZodLiteral<Kind> } & Shape> => z.object({ kind: z.literal(kind), ...shape });

/** `scope` settles whether other rows may change too. Without it, an edit that changes any is only proposed. */
const correction = { pattern: text, pick, scope: z.enum(['all', 'one']).optional() };

export const edit = z.discriminatedUnion('kind', [
  editOf('take', { page: text, offer: z.enum(['list', 'facts', 'nested', 'site']), index }),
  editOf('add-field', {
    pick,
    name: oneLine.optional(),
    parent: text.optional(),
    many: z.boolean().optional(),
    isList: z.boolean().optional(),
  }),
  editOf('include', correction),
  editOf('exclude', correction),
  editOf('next-page', { pick }),
  editOf('follow', { pick, isList: z.boolean().optional() }),
  editOf('set-browser', { isUsed: z.boolean() }),
  editOf('rename', { pattern: text, name: oneLine }),
  editOf('remove', { pattern: text }),
  editOf('settings', { pattern: text, settings }),
  editOf('add-filter', { pattern: oneLine, parent: text, extraction: text.optional(), isNew: z.boolean().optional() }),
  editOf('set-filter', { rule: index, extraction: text }),
  editOf('remove-filter', { rule: index }),
  editOf('set-condition', { rule: index, index: index.optional(), condition: text.optional() }),
  editOf('set-range', { rule: index, range: z.tuple([z.number().int(), z.number().int()]).optional() }),
  editOf('set-concept', { name: oneLine, definition: oneLine.optional() }),
]);

/** What the flags of these names say to a command. */
const reading = z.object({
  encoding: text.optional(),
  password: text.optional(),
  ignoreRobots: z.boolean().optional(),
  hosts: z.array(text).optional(),
});

/** A wrapper as it stands in the editor, and the open pages, each with the pattern that it is read as. */
export const draft = z.object({
  file: text,
  text,
  pages: z.array(z.object({ id: text, pattern: text })),
  /** The addresses of start pages that could not be loaded. */
  missing: z.array(text).optional(),
  reading: reading.optional(),
});

/** `seen` is the file's text as it was last seen. A file that holds anything else is replaced only with `overwrite`. */
export const saving = draft.extend({
  seen: text.optional(),
  overwrite: z.boolean().optional(),
  renews: z.boolean().optional(),
});

export type Pick = z.infer<typeof pick>;
export type Settings = z.infer<typeof settings>;
export type Edit = z.infer<typeof edit>;
export type EditOf<Kind extends Edit['kind']> = Extract<Edit, { kind: Kind }>;
export type Reading = z.infer<typeof reading>;
export type Saving = z.infer<typeof saving>;
export type DraftRequest = z.infer<typeof draft>;
