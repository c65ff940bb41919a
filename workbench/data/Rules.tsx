import { Lightbulb, Pin, Sigma } from 'lucide-react';
import type { ReactNode } from 'react';
import { CodeEditor } from '../code/CodeEditor.js';
import { ask, type Dataset, type QueryResult, type TableSummary } from '../shell/api.js';
import { useKept } from '../shell/kept.js';
import { report } from '../shell/Notices.js';
import { Button } from '../ui/controls.js';
import { download } from '../ui/download.js';
import { Split } from '../ui/Split.js';
import { Empty, Loading, ProblemNote } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';
import { freeName } from '../ui/wording.js';
import { addTable } from './tables.js';
import { TableView } from './TableView.js';

const TYPING_PAUSE_MS = 250;

/** Such as `shop(Name, PriceAmount)`. */
function atomOf({ name, columns }: TableSummary, as = name): string {
  const variables: string[] = [];
  for (const column of columns) {
    const words = column.name.match(/[\p{L}\d]+/gu) ?? [];
    const wish = words.map((word) => word[0]!.toUpperCase() + word.slice(1)).join('');
    variables.push(freeName(/^\p{Lu}/u.test(wish) ? wish : `V${wish}`, (variable) => variables.includes(variable)));
  }
  return `${as}(${variables.join(', ')})`;
}

/** Datalog over the open tables, with its result as it is typed. */
export function Rules({ tables }: { tables: readonly TableSummary[] }): ReactNode {
  const [text = '', setRules, isLoaded] = useKept<string>('data/rules');
  const named = tables.map(({ id, name }) => ({ id, name }));
  const body = { text, tables: named };
  const { answer, problem } = useAnswer<QueryResult>(text.trim() ? 'workbench/query' : undefined, {
    body,
    delay: TYPING_PAUSE_MS,
  });
  const { answer: remembered = [] } = useAnswer<string[]>('workbench/query/suggestions', { body: { tables: named } });
  if (!isLoaded) return <Loading />;
  const { goal = 'result', table, error = problem } = answer ?? {};
  const add = (rules: string): void => setRules(`${text.trim() ? `${text.trimEnd()}\n` : ''}${rules}\n`);
  const keep = async (result: Dataset): Promise<void> => {
    await ask('POST', 'workbench/query/keep', body);
    await addTable(goal, result);
  };
  const suggestion = (rules: string, shown = rules): ReactNode => (
    <button key={rules} className="card suggestion" title="Add this to the rules" onClick={() => add(rules)}>
      <code>{shown}</code>
    </button>
  );
  return (
    <Split label="Height of the rules" share={38} isVertical>
      <>
        <div className="bar top">
          <h2>Rules</h2>
          <span className="muted spacer clipped">The last rule gives the result.</span>
          <Button disabled={!table} onClick={() => download(`${goal}.dl`, new Blob([text]))}>
            Download
          </Button>
        </div>
        <Split label="Width of the rules" share={62}>
          <>
            <CodeEditor
              label="Datalog rules"
              language="datalog"
              text={text}
              hint="cheap(Name) :- shop(Name, Price) & Price < 50"
              error={error}
              warnings={table?.problems}
              names={tables.map((each) => ({ label: each.name, apply: atomOf(each), detail: atomOf(each, '') }))}
              onChange={setRules}
            />
            {error && <ProblemNote problem={error} />}
          </>
          <div className="scroll padded stack sidebar">
            {remembered.length > 0 && (
              <h3 className="heading row">
                <Lightbulb /> Kept for tables like these
              </h3>
            )}
            {remembered.map((rules) => suggestion(rules))}
            <h3 className="heading">Start from a table</h3>
            {tables.map((each) => suggestion(`${atomOf(each, `my_${each.name}`)} :-\n  ${atomOf(each)}`, atomOf(each)))}
          </div>
        </Split>
      </>
      {table ? (
        <TableView
          name={goal}
          table={table}
          actions={
            <Button
              icon={Pin}
              title="Make a table of it, and remember the rules"
              onClick={() => keep(table).catch(report)}
            >
              Keep
            </Button>
          }
        >
          <h2>{goal}</h2>
        </TableView>
      ) : (
        <Empty icon={Sigma} title="No result yet">
          It appears as soon as the rules are sound.
        </Empty>
      )}
    </Split>
  );
}
