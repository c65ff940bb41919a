import { readdirSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LEAF, NODE_BYTES } from '../../src/analysis/forest.js';
import { FeatureRow, joined, Model } from '../../src/analysis/model.js';

function treesOf(...nodes) {
  const bytes = Buffer.alloc(nodes.length * NODE_BYTES);
  for (const [index, [feature, right, value]] of nodes.entries()) {
    bytes.writeInt16LE(feature, index * NODE_BYTES);
    bytes.writeUInt16LE(right, index * NODE_BYTES + 2);
    bytes.writeFloatLE(value, index * NODE_BYTES + 4);
  }
  return bytes.toString('base64');
}

// The first tree gives -1 up to 5 words, and above that 2, or 0 for a link. The second always gives 1.
const weights = {
  features: ['words', 'isLink'],
  trees: treesOf([0, 2, 5], [LEAF, 0, -1], [1, 2, 0.5], [LEAF, 0, 2], [LEAF, 0, 0], [LEAF, 0, 1]),
};

test.each([
  [{}, 0],
  [{ words: 5 }, 0],
  [{ words: 6 }, 3],
  [{ words: 6, isLink: true, unknown: 9 }, 1],
])('%o has the log-odds %d', (features, logit) => {
  expect(new Model('test', weights).probability(features)).toBeCloseTo(1 / (1 + Math.exp(-logit)));
});

test('features in parts count as if they were joined', () => {
  const model = new Model('test', weights);
  const parts = [{ words: 9, isLink: true }, undefined, { isLink: undefined }];
  expect(model.probability(...parts)).toBe(model.probability(joined(parts)));
  expect(model.probability(...parts)).toBe(model.probability({ words: 9 }));
});

test.each([-2.5, -1e-30, -0, 0, 0.1, 3e9])('a threshold of %d is exceeded as a 32-bit float is', (threshold) => {
  const model = new Model('test', { features: ['x'], trees: treesOf([0, 2, threshold], [LEAF, 0, -1], [LEAF, 0, 1]) });
  const values = [-Infinity, -3, -2.5, -1, -1e-30, -0, 0, 1e-30, 0.1, 0.11, 3e9, Infinity];
  expect(values.map((x) => model.probability({ x }) > 0.5)).toEqual(
    values.map((x) => Math.fround(x) > Math.fround(threshold)),
  );
});

test('a row is read by its names, and must have all that the trees test', () => {
  const [model, row] = [new Model('test', weights), new FeatureRow()];
  row.put('isLink', 0);
  expect(() => model.probabilityOfRow(row)).toThrow('needs the feature words');
  row.put('words', 6);
  expect(model.probabilityOfRow(row)).toBe(model.probability({ words: 6 }));
});

test('weights that are swapped in take effect, and trees take turns at the classes', () => {
  const model = new Model('test', { features: [], trees: '' });
  expect(model.probability({ words: 6 })).toBe(0.5);
  model.use({ ...weights, classes: ['long', 'other'] });
  expect(model.classify({ words: 6 }).long).toBeCloseTo(Math.E / (Math.E + 1));
});

test('all models together stay under 2 MB', () => {
  expect(readdirSync('data/models').reduce((sum, file) => sum + statSync(`data/models/${file}`).size, 0)).toBeLessThan(
    2e6,
  );
});
