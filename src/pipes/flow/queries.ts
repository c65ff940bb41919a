// Stages written in Datalog or XML-QL.
import { runDatalog } from '../../integrate/datalog/datalog.js';
import { readSource } from '../../jobs/wrapper.js';
import type { Problem } from '../../syntax/problem.js';
import type { Source } from '../../syntax/source.js';
import type { StageDefinition } from '../definition/format.js';
import type { Inputs, PreparedStage } from './stages.js';
import type { Table } from './step.js';
import { localPath, type Surroundings } from './surroundings.js';

const PROGRAM_FILE = /^[^\n]*\.(?:dl|xmlql)$/i;

export async function prepareQuery(
  stage: string,
  definition: StageDefinition<'datalog' | 'xmlql'>,
  surroundings: Surroundings,
  warn: (problem: Problem) => void,
): Promise<PreparedStage> {
  const written = 'datalog' in definition ? definition.datalog : definition.xmlql;
  const source: Source = PROGRAM_FILE.test(written)
    ? await readSource(localPath(surroundings, written))
    : { file: `the stage ${stage}`, text: written };
  const compute = (inputs: Inputs): Table => {
    const { columns, records } = runDatalog(source, inputs, {
      goal: (definition as StageDefinition<'datalog'>).goal,
      warn,
    });
    return { columns, records: [...records] };
  };
  return { compute, files: [source.text] };
}
