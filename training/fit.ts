import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { LEAF, NODE_BYTES } from '../src/analysis/forest.js';
import type { Features, Weights } from '../src/analysis/model.js';
import { FOLDS, foldOf, WORK_FOLDER } from './corpora.js';

const LIGHTGBM_VERSION = '4.7.0';
const FIXED = { deterministic: true, force_col_wise: true, num_threads: 1, seed: 1, use_missing: false, verbosity: -1 };
const DEFAULTS = {
  num_iterations: 150,
  learning_rate: 0.08,
  num_leaves: 15,
  min_data_in_leaf: 20,
  lambda_l2: 1,
  feature_fraction: 0.7,
  max_bin: 63,
};

export interface Example {
  /** Named, or a row in the order of the option `names`. */
  readonly features: Features | Float32Array;
  /** Whether the candidate is right, or how right from 0 to 1. With the option `classes`, the index of its class. */
  readonly label: number | boolean;
  readonly weight?: number;
}

export interface FitOptions {
  readonly names?: readonly string[];
  readonly classes?: readonly string[];
  /** LightGBM's own, such as `num_iterations` and `num_leaves`. */
  readonly parameters?: Readonly<Record<string, number | string | boolean>>;
  /** Features that may only raise (1) or only lower (-1) the probability. */
  readonly monotone?: Readonly<Record<string, 1 | -1>>;
}

type TreeNode =
  { leaf_value: number } | { split_feature: number; threshold: number; left_child: TreeNode; right_child: TreeNode };

/** The Python that WRAPSMITH_PYTHON names, or else one that micromamba installs. */
function findPython(): string {
  if (process.env.WRAPSMITH_PYTHON) return process.env.WRAPSMITH_PYTHON;
  const prefix = resolve(WORK_FOLDER, `lightgbm-${LIGHTGBM_VERSION}`);
  const python = join(prefix, 'bin', 'python');
  if (existsSync(python)) return python;
  try {
    execFileSync(
      'micromamba',
      ['create', '-qy', '-p', prefix, '-c', 'conda-forge', `lightgbm=${LIGHTGBM_VERSION}=cpu*`],
      { stdio: 'inherit' },
    );
  } catch (cause) {
    throw new Error(`Install micromamba, or set WRAPSMITH_PYTHON to a Python with LightGBM ${LIGHTGBM_VERSION}`, {
      cause,
    });
  }
  return python;
}

/** The greatest 32-bit float that is not above `value`, so that features compare with it as they did in training. */
function floatBelow(value: number): number {
  const float = Float32Array.of(value);
  if (float[0]! > value) new Int32Array(float.buffer)[0]! += value > 0 ? -1 : 1;
  return float[0]!;
}

function encode(trees: readonly TreeNode[], names: readonly string[]): Weights {
  const features: string[] = [];
  const nodes: { feature: number; right: number; value: number }[] = [];
  const add = (node: TreeNode): void => {
    if ('leaf_value' in node) return void nodes.push({ feature: LEAF, right: 0, value: node.leaf_value });
    const name = names[node.split_feature]!;
    if (!features.includes(name)) features.push(name);
    const index = nodes.push({ feature: features.indexOf(name), right: 0, value: floatBelow(node.threshold) }) - 1;
    add(node.left_child);
    nodes[index]!.right = nodes.length - index;
    add(node.right_child);
  };
  trees.forEach(add);
  const bytes = Buffer.alloc(nodes.length * NODE_BYTES);
  for (const [index, { feature, right, value }] of nodes.entries()) {
    bytes.writeInt16LE(feature, index * NODE_BYTES);
    bytes.writeUInt16LE(right, index * NODE_BYTES + 2);
    bytes.writeFloatLE(value, index * NODE_BYTES + 4);
  }
  return { features, trees: bytes.toString('base64') };
}

function namesIn(examples: readonly Example[]): string[] {
  const names = new Set<string>();
  for (const { features } of examples) for (const name in features) names.add(name);
  return [...names].sort();
}

/** Fits boosted trees with LightGBM. The same examples give the same weights. */
export function fit(examples: readonly Example[], options: FitOptions = {}): Weights {
  const { names = namesIn(examples), classes, monotone } = options;
  const rows = new Float32Array(examples.length * names.length);
  for (const [index, { features }] of examples.entries()) {
    const row = features instanceof Float32Array ? features : names.map((name) => Number(features[name]) || 0);
    rows.set(row, index * names.length);
  }
  const parameters = {
    ...DEFAULTS,
    ...(classes ? { objective: 'multiclass', num_class: classes.length } : { objective: 'cross_entropy' }),
    ...(monotone && { monotone_constraints: names.map((name) => monotone[name] ?? 0) }),
    ...options.parameters,
    ...FIXED,
  };
  const folder = mkdtempSync(join(tmpdir(), 'wrapsmith-fit-'));
  try {
    writeFileSync(join(folder, 'job.json'), JSON.stringify({ version: LIGHTGBM_VERSION, parameters }));
    writeFileSync(join(folder, 'rows'), rows);
    writeFileSync(
      join(folder, 'labels'),
      Float32Array.from(examples, ({ label }) => Number(label)),
    );
    writeFileSync(
      join(folder, 'weights'),
      Float32Array.from(examples, ({ weight }) => weight ?? 1),
    );
    execFileSync(findPython(), ['training/fit.py', folder], {
      stdio: 'inherit',
      env: { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' },
    });
    return { classes, ...encode(JSON.parse(readFileSync(join(folder, 'trees.json'), 'utf8')) as TreeNode[], names) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Writes a model's weights to `data/models/`, and has the model use them. */
export function save<W = Weights>(model: { name: string; use(weights: W): void }, weights: W): void {
  const text = `${JSON.stringify(weights, null, 1)}\n`;
  writeFileSync(join('data', 'models', `${model.name}.json`), text);
  model.use(weights);
  console.log(`Wrote data/models/${model.name}.json, ${Math.round(text.length / 1000)} kB`);
}

/**
 * Gives each case's result from models that never saw its site. For each fold, `train` gets the other folds' cases and
 * swaps its weights in with `Model.use`, and `test` then runs the product on each case of the fold.
 */
export async function crossValidate<Case, Result>(
  cases: readonly Case[],
  siteOf: (one: Case) => string,
  train: (cases: Case[], fold: number) => void | Promise<void>,
  test: (one: Case) => Result | Promise<Result>,
): Promise<Result[]> {
  const folds = cases.map((one) => foldOf(siteOf(one)));
  const results = new Array<Result>(cases.length);
  for (let fold = 0; fold < FOLDS; fold++) {
    if (!folds.includes(fold)) continue;
    await train(
      cases.filter((_, index) => folds[index] !== fold),
      fold,
    );
    for (const [index, one] of cases.entries()) if (folds[index] === fold) results[index] = await test(one);
  }
  return results;
}
