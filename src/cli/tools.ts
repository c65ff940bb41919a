// Describes commands as tools for a language model, from the definitions that their help comes from.
import { Command, type Argument, type Option } from 'commander';
import { FETCH_DEFAULTS } from '../fetch/options.js';
import type { Parameter, Tool } from '../mcp/tool.js';
import { define as auto } from './commands/auto.js';
import { define as check } from './commands/check.js';
import { define as harvest } from './commands/harvest.js';
import { define as learn } from './commands/learn.js';
import { define as read } from './commands/read.js';
import { define as repair } from './commands/repair.js';
import { define as run } from './commands/run.js';
import { define as select } from './commands/select.js';
import { define as tables } from './commands/tables.js';
import { pairs, repeated } from './flags.js';

const COMMANDS = { read, auto, tables, harvest, select, learn, run, check, repair };

const PURPOSES: Readonly<Record<keyof typeof COMMANDS, string>> = {
  read: 'Gives the content of a page, a PDF or a whole site as Markdown, with title, authors and date.',
  auto: "Finds a page's main list and gives its records, with no examples. It can save the wrapper that it makes.",
  tables: 'Gives every data table of a page or a PDF, with typed cells.',
  harvest: 'Fills given fields, a schema or a ready domain from pages of any site, with no wrapper.',
  select: 'Tries a CSS selector or an XPath expression on a page.',
  learn: 'Writes a wrapper from one or two example records, copied from the page. Name an output to keep it.',
  run: 'Extracts records with a saved wrapper, following its links.',
  check: 'Tells whether a saved wrapper still reads a site correctly.',
  repair: 'Repairs a saved wrapper after a redesign, or declines. It saves the result only to an output.',
};

/** The rest tune the machine, or would reach beyond the folder: logins, hooks, proxies, caches and databases. */
const OFFERED = new Set([
  ...['crawl', 'include', 'exclude', 'follow', 'list', 'save', 'pick', 'within', 'grid', 'as', 'html', 'also'],
  ...['domain', 'fields', 'schema', 'ontology', 'confidence', 'relevance', 'record', 'example'],
  ...['output', 'raw', 'provenance', 'locale', 'param', 'params', 'encoding', 'baseUrl', 'pages', 'password'],
  ...['pageChecks', 'browser', 'steps', 'hosts', 'maxPages', 'maxDepth', 'timeout'],
]);

/** Where the words of the command line would mislead. */
const REWORDED: Readonly<Record<string, Partial<Parameter>>> = {
  'learn examples': { name: 'page', description: 'an address or a file; or, with no values, a file of examples' },
  'learn values': {
    kind: 'examples',
    description:
      'one record or several, as {"name": "Oak shelf", "price": "$49.90"} with values as the page shows them. A value may also be a list of texts or of records, or null where the record has none',
  },
  'harvest fields': { description: 'the fields to find, in one string such as name,price:money' },
  'harvest schema': { description: 'a file with the fields to find: a JSON Schema, an XSD or a DTD' },
  'harvest ontology': { description: 'a file with their synonyms and known values, in Turtle or RDF/XML' },
  timeout: { description: `the seconds for one request (default: ${FETCH_DEFAULTS.timeout})` },
  'repair output': { description: 'save the repaired wrapper here' },
  'read output': { description: 'write to a file, whose ending picks the format, or Markdown files to a folder/' },
  output: { description: 'write the records to a .json, .jsonl, .csv, .xlsx or .sqlite file, and not give them' },
  'learn output': { description: 'save the wrapper here, as NAME.elog' },
};

export function describeTools(): Tool[] {
  return Object.entries(COMMANDS).map(([name, define]) => {
    const description = PURPOSES[name as keyof typeof COMMANDS];
    const command = new Command(name);
    define(command);
    const offered = command.options.filter((option) => OFFERED.has(option.attributeName()));
    const parameters = [...command.registeredArguments.map(fromArgument), ...fromOptions(offered)].map((each) => ({
      ...each,
      ...(REWORDED[`${name} ${each.name}`] ?? REWORDED[each.name]),
    }));
    return {
      name,
      description,
      parameters,
      prints: name === 'learn' ? 'elog' : name === 'repair' ? 'diff' : 'records',
    };
  });
}

function fromArgument(argument: Argument): Parameter {
  const { description, variadic, required: isRequired } = argument;
  const kind = variadic ? 'texts' : 'text';
  return { name: argument.name(), description: description.replace(/ or -$/, ''), kind, isRequired };
}

/** A flag and its negation are one parameter. */
function fromOptions(options: readonly Option[]): Parameter[] {
  const parameters = new Map<string, Parameter>();
  for (const option of options) {
    const { long, negate, argChoices: choices } = option;
    const name = option.attributeName();
    const earlier = parameters.get(name);
    const description = negate
      ? `${earlier ? `${earlier.description}; ` : ''}with false, ${option.description}`
      : option.description;
    parameters.set(name, {
      ...earlier,
      name,
      description,
      choices,
      kind: kindOf(option),
      [negate ? 'negation' : 'flag']: long,
    });
  }
  return [...parameters.values()];
}

function kindOf({ required, flags, variadic, parseArg }: Option): Parameter['kind'] {
  if (!required) return 'boolean';
  if (parseArg === pairs) return 'pairs';
  if (variadic || parseArg === repeated || flags.endsWith('<names>')) return 'texts';
  return /<(?:number|seconds)>$/.test(flags) ? 'number' : 'text';
}
