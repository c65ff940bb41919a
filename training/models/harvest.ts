// Trains harvest: on labelled pages, on variants of them, on what shops state in embedded data, and on generated pages.
import { models } from '../../src/extract/harvest/choose.js';
import { save } from '../fit.js';
import { corpusCases } from '../harvest/cases.js';
import { generatedCases } from '../harvest/generated.js';
import { outcomesOf, printOutcomes } from '../harvest/scores.js';
import { heldOut, train, type ModelName } from '../harvest/train.js';

const cases = [...(await corpusCases()), ...(await generatedCases(2400))];
const fits = train(cases);
printOutcomes(
  heldOut(
    cases.filter(({ isReal }) => isReal),
    fits,
    outcomesOf,
  ).flat(),
);
for (const [name, all] of Object.entries(fits)) save(models[name as ModelName], all.at(-1)!);
