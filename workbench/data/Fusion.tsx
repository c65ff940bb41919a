import { Merge, Pin } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { FusionRequest } from '../../src/server/workbench/data/fusion.js';
import type { ColumnPair, Conflict, FusionResult, TableSummary } from '../shell/api.js';
import { useKept } from '../shell/kept.js';
import { report } from '../shell/Notices.js';
import { Button, Tabs } from '../ui/controls.js';
import { Remedies } from '../ui/Remedies.js';
import { Split } from '../ui/Split.js';
import { Awaiting, Empty, Loading } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';
import { Conflicts, DoubtfulMatches } from './Conflicts.js';
import { FusionSettings, USUAL_TRUST, type Settings } from './FusionSettings.js';
import { fieldsOf, Pairs } from './Pairs.js';
import { addTable } from './tables.js';
import { TableView } from './TableView.js';

const VIEWS = ['Columns', 'Conflicts', 'Doubtful matches'] as const;
const UNTOUCHED: Settings = {
  leftOut: [],
  trusts: {},
  pairs: {},
  fields: [],
  isExact: false,
  strategy: 'trust',
  choices: [],
};
/** Names of a column that says when its row was last true. Another date, such as an opening day, would mislead. */
const UPDATE_TIME = /updat|modif|changed|checked|verified|as.?of|last.?seen|timestamp|^date$/i;

/** Matches and merges the records of several tables, and lets the user settle where they disagree. */
export function Fusion({ tables }: { tables: readonly TableSummary[] }): ReactNode {
  const [chosen = UNTOUCHED, setChosen, isLoaded] = useKept<Settings>('data/fusion');
  const [wantedView, setView] = useState<(typeof VIEWS)[number]>();
  const set = (change: Partial<Settings>): void => setChosen({ ...chosen, ...change });
  const taken = tables.filter(({ id }) => !chosen.leftOut.includes(id));
  const sources = taken.map(({ id, name }) => ({ id, name, trust: chosen.trusts[id] ?? USUAL_TRUST }));
  const pairing = useAnswer<Record<string, ColumnPair[]>>(
    isLoaded && taken.length > 0 ? 'workbench/fusion/pairs' : undefined,
    {
      body: { sources, pairs: chosen.pairs },
    },
  );
  const pairs = pairing.answer ?? {};
  const allFields = fieldsOf(taken, pairs);
  const updated = chosen.updated ?? allFields.find((field) => UPDATE_TIME.test(field));
  const settings = {
    ...chosen,
    fields: chosen.fields.filter((field) => allFields.includes(field)),
    updated: chosen.strategy === 'recency' && allFields.includes(updated ?? '') ? updated : undefined,
  };
  const body: FusionRequest = { ...settings, sources };
  const isMatched = settings.fields.length > 0;
  const { answer, problem } = useAnswer<FusionResult>(isMatched ? 'workbench/fusion' : undefined, { body, delay: 100 });
  if (!isLoaded) return <Loading />;

  const view = wantedView ?? (isMatched ? 'Conflicts' : 'Columns');
  const choose = ({ candidates }: Conflict, id: string): void =>
    set({ choices: [...chosen.choices.filter((old) => !candidates.some((other) => other.id === old)), id] });
  const review = (): ReactNode => {
    if (view === 'Columns' && pairing.problem) return <Awaiting problem={pairing.problem} />;
    if (view === 'Columns') {
      const pair = (table: string, fields: Record<string, string | null>): void =>
        set({ pairs: { ...chosen.pairs, [table]: { ...chosen.pairs[table], ...fields } } });
      return <Pairs tables={taken} pairs={pairs} onPair={pair} />;
    }
    if (!answer) return null;
    if (view === 'Doubtful matches') return <DoubtfulMatches pairs={answer.doubtful} />;
    return <Conflicts conflicts={answer.conflicts} showsTimes={settings.strategy === 'recency'} onChoose={choose} />;
  };
  const result = (): ReactNode => {
    if (!isMatched) {
      return (
        <Empty icon={Merge} title="Choose the fields to match by">
          Records that agree in them become one, and you settle where their other fields differ.
        </Empty>
      );
    }
    if (!answer) return <Awaiting problem={problem}>Matching</Awaiting>;
    const keep = (
      <Button icon={Pin} onClick={() => addTable('fused', answer.table).catch(report)}>
        Keep
      </Button>
    );
    return (
      <TableView name="fused" table={answer.table} actions={keep}>
        <h2>Fused</h2>
      </TableView>
    );
  };
  return (
    <Remedies controls={{ '--map': () => <Button onClick={() => setView('Columns')}>Pair the columns</Button> }}>
      <Split label="Width of the settings" share={24}>
        <>
          <div className="bar top">
            <h2>Fuse</h2>
          </div>
          <FusionSettings tables={tables} allFields={allFields} settings={settings} onChange={set} />
        </>
        <Split label="Height of the review" share={45} isVertical>
          <>
            <div className="bar top">
              <Tabs
                label="Review"
                names={VIEWS}
                counts={{ Conflicts: answer?.conflicts.length, 'Doubtful matches': answer?.doubtful.length }}
                current={view}
                onChange={setView}
              />
            </div>
            {review()}
          </>
          {result()}
        </Split>
      </Split>
    </Remedies>
  );
}
