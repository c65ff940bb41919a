// Stages written in Datalog or XML-QL.
import { buffer } from 'node:stream/consumers';
import { openTable } from '../../formats/batches.js';
import { xmlText } from '../../formats/writers/xml.js';
import { runDatalog } from '../../integrate/datalog/datalog.js';
import { recordsOfItems } from '../../integrate/xmlql/result.js';
import { compileXmlQl } from '../../integrate/xmlql/xmlql.js';
import { readSource } from '../../engine/load.js';
import { readPage } from '../../page/read-page.js';
import type { Tree } from '../../page/tree.js';
import type { Problem } from '../../syntax/problem.js';
import type { Source } from '../../syntax/source.js';
import type { StageDefinition } from '../definition/format.js';
import type { Inputs, NodeTable, PreparedStage } from './step.js';
import { localPath, type PipeContext } from '../context.js';

const PROGRAM_FILE = /^[^\n]*\.(?:dl|xmlql)$/i;

export async function prepareQuery(
  stage: string,
  definition: StageDefinition<'datalog' | 'xmlql'>,
  context: PipeContext,
  warn: (problem: Problem) => void,
): Promise<PreparedStage> {
  const written = 'datalog' in definition ? definition.datalog : definition.xmlql;
  const source: Source = PROGRAM_FILE.test(written)
    ? await readSource(localPath(context, written))
    : { file: `the stage ${stage}`, text: written };
  const compute = async (inputs: Inputs): Promise<NodeTable> => {
    if ('datalog' in definition) {
      const { columns, records } = runDatalog(source, inputs, { goal: definition.goal, warn });
      return { columns, records: [...records] };
    }
    const documents = new Map<string, Tree>();
    for (const [name, table] of inputs) documents.set(name, await documentOf(name, table));
    return recordsOfItems(compileXmlQl(source).run(documents, { warn }));
  };
  return { compute, files: [source.text] };
}

/** The document that `--format xml` would write for these records. */
async function documentOf(name: string, { columns, records }: NodeTable): Promise<Tree> {
  async function* tables(): Parameters<typeof xmlText>[0] {
    yield await openTable({ name, columns, records }, () => undefined);
  }
  return (await readPage(await buffer(xmlText(tables())), { source: name, contentType: 'application/xml' })).tree;
}
