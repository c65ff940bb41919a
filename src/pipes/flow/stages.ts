// What each kind of stage makes of its inputs.
import { readTextFile } from '../../formats/text-file.js';
import { doubtfulWarnings } from '../../integrate/fuse/explain.js';
import type { Strategy } from '../../integrate/fuse/settle.js';
import { DEFAULT_LIMITS, withTimeLimit } from '../../page/limits.js';
import { isEmpty, type Column, type DataRecord, type Value } from '../../records/record.js';
import type { Problem } from '../../syntax/problem.js';
import { checkFields, fieldAt } from '../changes/dataset.js';
import { compareValues, compileCondition } from '../definition/condition.js';
import { listOf, type StageDefinition } from '../definition/format.js';
import type { PipeStage } from '../definition/pipe.js';
import { pathsOf, renderValue } from '../definition/template.js';
import type { Snapshot } from '../state/snapshots.js';
import type { Inputs, NodeTable, PreparedStage } from './step.js';
import { localPath, type PipeContext } from '../context.js';

export async function prepareStage(
  stage: PipeStage,
  context: PipeContext,
  warn: (problem: Problem) => void,
): Promise<PreparedStage> {
  const { definition, at } = stage;
  if ('fuse' in definition) return prepareFusion(definition, context, warn);
  if ('union' in definition) return { compute: (inputs) => unite(definition, inputs) };
  if ('datalog' in definition || 'xmlql' in definition) {
    return (await import('./query-stage.js')).prepareQuery(stage.name, definition, context, warn);
  }
  const { fields, apply } =
    'filter' in definition ? filtering(definition) : 'map' in definition ? mapping(definition) : sorting(definition);
  return {
    compute(inputs) {
      const input = inputs.get(definition.from)!;
      if (input.records.length > 0) checkFields(fields, input.columns, at);
      return withTimeLimit(DEFAULT_LIMITS.maxSeconds, at.file, () => apply(input));
    },
  };
}

/** A stage with one input, and the fields that it needs there. */
interface Transform {
  readonly fields: readonly string[];
  readonly apply: (input: Snapshot) => NodeTable;
}

function filtering({ filter }: StageDefinition<'filter'>): Transform {
  const { fields, holds } = compileCondition(filter);
  return {
    fields,
    apply: ({ columns, key, records }) => ({ columns, key, records: records.filter((record) => holds({ record })) }),
  };
}

function mapping({ map }: StageDefinition<'map'>): Transform {
  const fields = Object.entries(map).map(([name, written]) => {
    const template = written.includes('{{') ? written : `{{${written}}}`;
    const paths = pathsOf(template);
    return { name, template, paths, copied: template === `{{${paths[0]}}}` ? paths[0] : undefined };
  });
  const apply = ({ columns, key, ignore, records }: Snapshot): NodeTable => {
    const renamedKey = key.flatMap((old) => fields.find(({ copied }) => copied === old)?.name ?? []);
    return {
      columns: fields.map(({ name, copied }) => ({ ...columns.find((column) => column.name === copied), name })),
      key: renamedKey.length === key.length ? renamedKey : [],
      ignore: fields.filter(({ paths }) => paths.every((path) => ignore.includes(path))).map(({ name }) => name),
      records: records.map((record) => ({
        ...Object.fromEntries(fields.map(({ name, template }) => [name, renderValue(template, record)])),
        ...(record._source && { _source: record._source }),
      })),
    };
  };
  return { fields: fields.flatMap(({ paths }) => paths), apply };
}

function sorting({ sort, limit }: StageDefinition<'sort'>): Transform {
  const orders = listOf(sort).map((field) => ({ path: field.replace(/^-/, ''), sign: field.startsWith('-') ? -1 : 1 }));
  const apply = ({ columns, key, records }: Snapshot): NodeTable => {
    // The key breaks ties, so that the order on the page does not decide what falls within the limit.
    const all = [...orders, ...key.map((path) => ({ path, sign: 1 }))];
    const compare = (a: DataRecord, b: DataRecord): number => {
      for (const { path, sign } of all) {
        const [left, right] = [fieldAt(a, path), fieldAt(b, path)];
        const order = Number(isEmpty(left)) - Number(isEmpty(right)) || sign * compareValues(left, right);
        if (order) return order;
      }
      return 0;
    };
    return { columns, key, records: records.toSorted(compare).slice(0, limit) };
  };
  return { fields: orders.map(({ path }) => path), apply };
}

function unite({ label }: StageDefinition<'union'>, inputs: Inputs): NodeTable {
  const columns = new Map<string, Column>(label ? [[label, { name: label, type: 'text' }]] : []);
  for (const column of [...inputs.values()].flatMap((input) => input.columns)) {
    const { type } = columns.get(column.name) ?? column;
    columns.set(column.name, type === column.type ? column : { name: column.name });
  }
  const blank = Object.fromEntries([...columns.keys()].map((name) => [name, null]));
  const [first, ...others] = [...inputs.values()].map(({ key }) => key);
  const sharesKey = first!.length > 0 && others.every((key) => key.join() === first!.join());
  return {
    columns: [...columns.values()],
    key: sharesKey ? [...listOf(label), ...first!] : [],
    records: [...inputs].flatMap(([name, { records }]) =>
      records.map((record) => ({ ...blank, ...record, ...(label && { [label]: name }) })),
    ),
  };
}

/** Raised when the same inputs would fuse differently, so that the stage starts anew and no alert follows. */
const FUSION_RULES = 'fusion 2';

async function prepareFusion(
  { key, match, trust = {}, prefer = {}, ...named }: StageDefinition<'fuse'>,
  context: PipeContext,
  warn: (problem: Problem) => void,
): Promise<PreparedStage> {
  const [schema, ontology] = [named.schema, named.ontology].map((file) => file && localPath(context, file));
  const strategies = Object.fromEntries(Object.entries(prefer).map(([field, name]) => [field, strategyNamed(name)]));
  const compute = async (inputs: Inputs): Promise<NodeTable> => {
    const { fuse } = await import('../../commands/fuse.js');
    const sources = [...inputs].map(([name, { columns, records }]) => ({ name, columns, records, trust: trust[name] }));
    const sharedKey = schema || match ? undefined : [...inputs.values()][0]!.key;
    const identity = { key: key ? listOf(key) : sharedKey, match: listOf(match) };
    const fusion = await fuse(sources, { ...identity, schema, ontology, strategies, reporter: { warn } });
    doubtfulWarnings(fusion.trace.doubtful).forEach(warn);
    // The address moves with the best price, so it cannot say which record this is.
    return { ...fusion, unfitForKey: fusion.offer?.terms };
  };
  const files = await Promise.all([schema, ontology].flatMap((file) => (file ? readTextFile(file) : [])));
  return { compute, files: [FUSION_RULES, ...files] };
}

function strategyNamed(name: 'trust' | 'majority' | 'lowest' | 'highest'): Strategy {
  if (name === 'trust' || name === 'majority') return name;
  const sign = name === 'lowest' ? 1 : -1;
  const better = (best: Value, value: Value): Value => (sign * compareValues(value, best) < 0 ? value : best);
  return (candidates) => candidates.map(({ value }) => value).reduce(better);
}
