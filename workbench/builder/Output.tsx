import { CircleCheck, Table2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { CodeEditor } from '../code/CodeEditor.js';
import { Grid } from '../grid/Grid.js';
import { Problems } from '../grid/Problems.js';
import { report } from '../shell/Notices.js';
import { Tabs } from '../ui/controls.js';
import { Awaiting, Empty } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';
import { colourOfColumn, patternOfColumn } from './colours.js';
import { indentXml } from './indent-xml.js';
import { finishPick } from './picking.js';
import { reveal } from './session.js';
import { draftOf, languageOf, useBuilder } from './store.js';

const TEXT_VIEWS = { 'Nested lists': 'lists', XML: 'xml', DTD: 'dtd' } as const;
type View = 'Table' | keyof typeof TEXT_VIEWS | 'Warnings';

const NO_RECORDS = (
  <Empty icon={Table2} title="No records yet">
    They appear here as you pick values in a page.
  </Empty>
);
const NO_MATCHES = (
  <Empty icon={Table2} title="Nothing matches">
    The warnings say which rule found nothing.
  </Empty>
);
const NO_WARNINGS = <Empty icon={CircleCheck} title="Nothing to warn of" />;

export function Output(): ReactNode {
  const preview = useBuilder((state) => state.preview);
  const isW4f = useBuilder(({ file }) => languageOf(file) === 'w4f');
  const selected = useBuilder((state) => state.selected);
  const hasPages = useBuilder(({ pages }) => pages.length > 0);
  const [view, setView] = useState<View>('Table');
  const { table, leadsFurther } = preview;
  const views: View[] = ['Table', ...(isW4f ? (['Nested lists'] as const) : []), 'XML', 'DTD', 'Warnings'];

  const content = (): ReactNode => {
    if (!table || (!hasPages && view !== 'DTD')) return NO_RECORDS;
    if (view === 'Warnings') return table.problems.length > 0 ? <Problems problems={table.problems} /> : NO_WARNINGS;
    if (view !== 'Table') return <OutputText key={view} view={view} />;
    if (table.size === 0) return NO_MATCHES;
    const onCell = (row: number, column: string): void =>
      void finishPick()
        .then(() => reveal(row, column))
        .catch(report);
    const column = table.columns.findLast(({ name }) => patternOfColumn(preview, name) === selected);
    return (
      <Grid
        label="Records"
        table={table}
        reveal={column?.name}
        colourOf={(column) => colourOfColumn(preview, column)}
        onCell={onCell}
      />
    );
  };
  return (
    <section className="pane" aria-label="Output">
      <div className="bar">
        <Tabs
          label="Output"
          names={views}
          counts={{ Table: table?.size, Warnings: table?.problems.length }}
          current={view}
          onChange={setView}
        />
        <span className="spacer" />
        {table && hasPages && (leadsFurther || table.rows.length < table.size) && (
          <span className="muted clipped">A preview. Export gives all.</span>
        )}
      </div>
      {content()}
    </section>
  );
}

function OutputText({ view }: { view: keyof typeof TEXT_VIEWS }): ReactNode {
  const state = useBuilder();
  const { preview } = state;
  // The table's id is new with each preview, and so asks again once linked pages have come.
  const body = {
    ...draftOf({ ...state, text: preview.text ?? '' }),
    view: TEXT_VIEWS[view],
    after: preview.table?.id,
  };
  const { answer, problem } = useAnswer<{ text: string }>('workbench/output', { body });
  if (!answer) return <Awaiting problem={problem} />;
  return (
    <CodeEditor
      label={view}
      language={view === 'Nested lists' ? 'json' : 'xml'}
      text={view === 'XML' ? indentXml(answer.text) : answer.text}
    />
  );
}
