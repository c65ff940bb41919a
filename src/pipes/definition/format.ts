// The shape of a pipe file. Its descriptions become the help that editors show.
import { z } from 'zod';

export const PIPE_VERSION = 1;
const NAME = /^[\p{L}_][\p{L}\p{N}_-]*$/u;

const text = z.string().min(1);
const texts = z.union([text, z.array(text).min(1)], 'a text or a list of texts');
const scalar = z.union([z.string(), z.number(), z.boolean()], 'a text or a number');
const interval = z.string('an interval with a unit, such as 15m');
const count = z.int().min(1);
const event = z.enum(['added', 'removed', 'changed', 'health']);
const fileEnding = (ending: RegExp, wanted: string): z.ZodString => text.regex(ending, `a file ending in ${wanted}`);

const timing = {
  every: interval.optional().describe('An interval, such as 30s, 15m, 1h or 1d'),
  cron: text.optional().describe('A cron expression, such as "0 7 * * 1-5"'),
  timezone: text.optional().describe('The time zone of cron, such as Europe/Vienna. The default is UTC'),
};

const comparison = {
  key: texts.optional().describe('The fields that identify a record'),
  ignore: texts.optional().describe('Fields whose changes raise no alert'),
  exact: z.boolean().optional().describe('Count timestamps, relative times and adverts as changes too'),
};

const source = {
  ...timing,
  ...comparison,
  window: z
    .boolean()
    .optional()
    .describe('Whether the pages show only the latest records, so that none counts as removed'),
  allowEmpty: z.boolean().optional().describe('Finding no records is normal'),
  maxLoss: z.number().min(0).max(1).optional().describe('The share of records that may vanish at once (0.5)'),
  alertAfter: count.optional().describe('How many failures in a row raise the alert (1)'),
};

const fetching = {
  ...source,
  locale: text.optional().describe('How numbers and dates are spelled, such as de-DE'),
  encoding: text.optional().describe('The encoding of pages that name none or a wrong one'),
  ignoreRobots: z.boolean().optional().describe('Read pages that robots.txt disallows'),
  browser: z.boolean().optional().describe('Load the pages in Chromium'),
  pageChecks: z.boolean().optional().describe('With false, read pages that look blocked, cut off or wrongly empty'),
  rate: z.number().positive().optional().describe('Requests a second to one host'),
  perHost: count.optional().describe('The most requests in flight to one host'),
  hosts: texts.optional().describe('Other hosts that links may lead to'),
  headers: z.record(text, z.string()).optional().describe('Request headers, in which ${NAME} is a variable'),
  session: text.optional().describe('A file that wrapsmith login saved'),
  retries: z.int().min(0).optional().describe('How often a failed request is tried again'),
  timeout: z.number().positive().optional().describe('Seconds to wait for a page'),
};

export const SOURCES = {
  wrapper: z.strictObject({
    wrapper: text.describe('A wrapper file'),
    pages: texts.optional().describe("Addresses or files. The default is the wrapper's own start address"),
    params: z.record(text, scalar).optional().describe('Parameters. {{subscriber.NAME}} runs once for each value'),
    maxPages: count.optional().describe('Stop after this many pages'),
    repair: z.enum(['propose', 'apply', 'off']).optional().describe('What to do after a redesign (propose)'),
    ...fetching,
  }),
  harvest: z.strictObject({
    harvest: texts.describe('Pages from which to fill a schema'),
    schema: text.optional().describe('An XSD or DTD file'),
    domain: text.optional().describe('In place of a schema: one that comes with Wrapsmith, such as product'),
    ontology: text.optional().describe('A Turtle or RDF/XML file'),
    ...fetching,
  }),
  read: z.strictObject({
    read: texts.describe('Pages whose content, title, authors and date to read'),
    crawl: z.boolean().optional().describe('Read the whole site below each address'),
    include: texts.optional().describe('Crawl only addresses that hold one of these texts'),
    exclude: texts.optional().describe('Do not crawl addresses that hold one of these texts'),
    maxPages: count.optional().describe('The most pages to read'),
    ...fetching,
  }),
  tables: z.strictObject({
    tables: texts.describe('Pages whose tables to read'),
    pick: z.union([count, text], 'a number or a text').optional().describe("The table's number, or a text in it"),
    ...fetching,
  }),
  text: z.strictObject({
    text: text.describe('A page whose lines of text are the records'),
    select: text.optional().describe('A CSS selector for the part to read'),
    exclude: text.optional().describe('A CSS selector for parts to leave out'),
    ...fetching,
  }),
  file: z.strictObject({ file: text.describe('A CSV, xlsx, JSON, JSON Lines or SQLite file'), ...source }),
};

const from = text.describe('The source or stage to read');

export const STAGES = {
  filter: z.strictObject({ filter: text.describe('A condition that records must meet'), from, ...comparison }),
  map: z.strictObject({
    map: z.record(text, text).describe('Each new field, from an old field or a {{template}}'),
    from,
    ...comparison,
  }),
  sort: z.strictObject({
    sort: texts.describe('Fields to sort by. A leading minus sorts downwards'),
    limit: count.optional().describe('Keep only the first records'),
    from,
    ...comparison,
  }),
  union: z.strictObject({
    union: texts.describe('Sources or stages whose records to put together'),
    label: text.optional().describe('A new field that names the input of each record'),
    ...comparison,
  }),
  fuse: z.strictObject({
    fuse: texts.describe('Sources or stages whose records to match and merge'),
    match: texts.optional().describe('Fields to match by similarity, where no key is shared'),
    schema: text.optional().describe('An XSD or DTD file'),
    ontology: text.optional().describe('A Turtle or RDF/XML file'),
    trust: z.record(text, z.number().min(0).max(1)).optional().describe('How far to trust each input'),
    prefer: z
      .record(text, z.enum(['trust', 'majority', 'lowest', 'highest']))
      .optional()
      .describe('For each field, which value wins where the inputs differ (trust)'),
    ...comparison,
  }),
  datalog: z.strictObject({
    datalog: text.describe('A .dl file, or the rules themselves'),
    goal: text.optional().describe("The relation to give. The default is the last rule's"),
    from: texts.describe('The sources or stages that are its tables'),
    ...comparison,
  }),
  xmlql: z.strictObject({
    xmlql: text.describe('An .xmlql file, or the query itself'),
    from: texts.describe('The sources or stages that are its documents'),
    ...comparison,
  }),
};

const delivery = {
  from: from.optional(),
  retries: z.int().min(0).optional().describe('How often to try again before giving up (30)'),
};

const message = {
  ...delivery,
  ...timing,
  on: z.union([event, z.array(event).min(1)], 'any of added, removed, changed and health').optional(),
  when: text.optional().describe('A condition on each change, such as "price fell by over 5%"'),
  subject: text.optional().describe('A template for the title'),
  line: text.optional().describe('A template for each change'),
};

const publication = {
  ...delivery,
  overwrite: z.boolean().optional().describe('Replace a file or a table that no pipe made'),
};

/** An address may be left to a variable or a template, in whole or in part. */
function isAddressOf(protocol: RegExp, written: string): boolean {
  if (/^(?:\$\{\w+\}|\{\{)/.test(written)) return true;
  const url = URL.parse(written.replace(/:(?:\$\{\w+\}|\{\{.*?\}\})/g, ':1').replace(/\$\{\w+\}|\{\{.*?\}\}/g, 'x'));
  return url !== null && written.includes('://') && url.hostname !== '' && protocol.test(url.protocol);
}

const mailAddress = text.regex(/.@.|\$\{|\{\{/, 'a mail address');
const subscribers = z.boolean().optional().describe('Send to each subscriber in turn');

export const DELIVERIES = {
  webhook: z.strictObject({
    webhook: text
      .refine(
        (written) => isAddressOf(/^https?:$/, written),
        'an address that starts with https://, or a variable such as ${PIPE_HOOK}',
      )
      .describe('The address to send changes to'),
    service: z
      .enum(['slack', 'discord', 'teams', 'telegram', 'ntfy', 'none'])
      .optional()
      .describe('Whose form and limits to keep to. The default is told from the address'),
    method: z.enum(['POST', 'PUT', 'PATCH']).optional(),
    headers: z.record(text, z.string()).optional(),
    body: z.json().optional().describe('A template: text, or JSON whose strings are templates'),
    secret: text
      .regex(/^\$\{\w+\}$/, 'a variable, such as ${PIPE_SECRET}')
      .optional()
      .describe('The key that signs each request, as ${NAME}'),
    subscribers,
    ...message,
  }),
  mail: z.strictObject({
    mail: z
      .union([mailAddress, z.array(mailAddress).min(1)], 'a mail address or a list of them')
      .describe('The addresses to mail changes to'),
    smtp: text
      .regex(/^(?![^@]*\/\/[^@:]*:(?!\$\{).*@)/, 'without a password, or a variable such as ${PIPE_SMTP}')
      .refine((written) => isAddressOf(/^smtps?:$/, written), 'an address such as smtp://host:587')
      .describe('smtp://host:port or smtps://host, best as ${NAME}'),
    sender: text.optional().describe('The From address'),
    body: text.optional().describe('A template for the text'),
    subscribers,
    ...message,
  }),
  atom: z.strictObject({ atom: fileEnding(/\.(atom|xml)$/i, '.atom or .xml'), ...publication, ...message }),
  file: z.strictObject({
    file: fileEnding(/\.(csv|tsv|json|jsonl|xml|xlsx)$/i, '.csv, .tsv, .json, .jsonl, .xml or .xlsx'),
    ...publication,
  }),
  database: z.strictObject({
    database: text.describe('An SQLite file or a postgres:// address, best as ${NAME}'),
    table: text.describe('The table, whose rows are replaced'),
    ...publication,
  }),
  html: z.strictObject({
    html: fileEnding(/\.html?$/i, '.html'),
    template: text.optional().describe('A template for the page. The default is a table'),
    ...publication,
  }),
  xml: z.strictObject({
    xml: fileEnding(/\.(xml|rss|nitf|wml)$/i, '.xml, .rss, .nitf or .wml'),
    template: text.describe('A template for the document'),
    ...publication,
  }),
};

const name = z.string().regex(NAME, 'a name of letters, digits, "-" and "_"');

export const pipeFormat = z
  .strictObject({
    version: z.literal(PIPE_VERSION).optional().describe('The version of this format'),
    title: text.optional(),
    paused: z.boolean().optional().describe('Read and send nothing for now'),
    ...timing,
    keep: interval.optional().describe('How long history is kept (90d)'),
    sources: z.record(name, z.union(Object.values(SOURCES))),
    stages: z.record(name, z.union(Object.values(STAGES))).optional(),
    deliver: z.record(name, z.union(Object.values(DELIVERIES))).optional(),
    subscribers: z.record(text, z.record(text, scalar)).optional().describe('Each subscriber, with its own values'),
  })
  .meta({ title: 'Wrapsmith pipe' });

export type PipeDefinition = z.infer<typeof pipeFormat>;
export type SourceDefinition<Kind extends keyof typeof SOURCES = keyof typeof SOURCES> = z.infer<
  (typeof SOURCES)[Kind]
>;
export type StageDefinition<Kind extends keyof typeof STAGES = keyof typeof STAGES> = z.infer<(typeof STAGES)[Kind]>;
export type DeliveryDefinition<Kind extends keyof typeof DELIVERIES = keyof typeof DELIVERIES> = z.infer<
  (typeof DELIVERIES)[Kind]
>;
/** The deliveries that send changes. The others publish the current records. */
export type MessageDefinition = DeliveryDefinition<'webhook' | 'mail' | 'atom'>;

export function pipeJsonSchema(): object {
  return z.toJSONSchema(pipeFormat, { target: 'draft-7' });
}

/** A setting that takes one value or a list. */
export function listOf<T extends string>(value: T | readonly T[] | undefined): readonly T[] {
  return value === undefined ? [] : typeof value === 'string' ? [value] : value;
}

export function isMessage(definition: DeliveryDefinition): definition is MessageDefinition {
  return 'webhook' in definition || 'mail' in definition || 'atom' in definition;
}

/** Which of `kinds` a part is: the first that it has as a setting. */
export function kindOf<Kinds extends object>(kinds: Kinds, part: unknown): (keyof Kinds & string) | undefined {
  return Object.keys(kinds).find((kind) => kind in Object(part)) as (keyof Kinds & string) | undefined;
}
