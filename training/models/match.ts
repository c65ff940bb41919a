// Which rows are one thing. Each data set and each generator is judged by models that never saw it.
import { linkModel, pairModel } from '../../src/integrate/fuse/match/links.js';
import { crossValidate, save } from '../fit.js';
import { fitLinks, fitPairs, loadCases, printTallies, testCase } from '../match/train.js';

const cases = await loadCases();
const tallies = await crossValidate(
  cases,
  ({ origin }) => origin,
  (some) => linkModel.use(fitLinks(some, fitPairs(some))),
  testCase,
);
printTallies(cases, tallies);
const pairWeights = fitPairs(cases);
save(pairModel, pairWeights);
save(linkModel, fitLinks(cases, pairWeights));
