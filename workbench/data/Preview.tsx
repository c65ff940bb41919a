import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TableRequest } from '../../src/server/workbench/data/sources.js';
import { Grid } from '../grid/Grid.js';
import { Problems } from '../grid/Problems.js';
import type { TablePreview, TableSummary } from '../shell/api.js';
import { useKept } from '../shell/kept.js';
import { goTo } from '../shell/route.js';
import { useSave } from '../shell/Saving.js';
import { Button } from '../ui/controls.js';
import { Remedies, type Controls } from '../ui/Remedies.js';
import { Split } from '../ui/Split.js';
import { Awaiting, ProblemNote } from '../ui/states.js';
import { useAction } from '../ui/useAction.js';
import { useAnswer } from '../ui/useAnswer.js';
import { counted, stemOf } from '../ui/wording.js';
import { ColumnFields, EncodingChoice, FileFields, LocaleChoice, type FileSettings } from './ReadingSettings.js';
import { keepTable } from './tables.js';

interface Reading {
  readonly settings: FileSettings;
  readonly columns: TableRequest['columns'];
}

type PreviewProps = { file: string; table?: never } | { file?: never; table: TableSummary };

const UNTOUCHED: Reading = { settings: {}, columns: {} };

/** What a file would give as a table, or a table with its columns changed. A file's settings are there the next time too. */
export function Preview({ file, table: original }: PreviewProps): ReactNode {
  const [reading = UNTOUCHED, setReading, isLoaded] = useKept<Reading>(
    original ? `columns/${original.id}` : `file/${file}`,
  );
  const { settings, columns } = reading;
  const request: TableRequest = { from: original ? { table: original.id } : { ...settings, file }, columns };
  const { answer, problem } = useAnswer<TablePreview>(isLoaded ? 'workbench/tables/preview' : undefined, {
    body: request,
  });
  const adding = useAction();
  const { table, sheets = [] } = answer ?? {};

  const set = (change: FileSettings): void =>
    setReading({ settings: { ...settings, ...change }, columns: 'sheet' in change ? {} : columns });
  const leave = (): void => void (original && setReading(undefined));
  const name = original?.name ?? `${stemOf(file!)} ${sheets.length > 1 ? (answer?.layout?.sheet ?? '') : ''}`;
  const add = (): void => adding.run(() => keepTable(name, request).then(leave));
  const cancel = (): void => {
    leave();
    goTo('data', original?.id ?? '');
  };
  useSave(add);

  const keepText = ({ cause }: { cause: string }): ReactNode => {
    const column = Object.keys(columns).find((each) => cause.startsWith(`in ${JSON.stringify(each)}`));
    const asText = (): void =>
      setReading({ settings, columns: { ...columns, [column!]: { ...columns[column!], type: 'text' } } });
    return column !== undefined && <Button onClick={asText}>Keep the text</Button>;
  };
  const controls: Controls = {
    '--raw': keepText,
    ...(file !== undefined && {
      '--encoding': () => (
        <label className="row">
          Read it as <EncodingChoice value={settings.encoding} onChange={(encoding) => set({ encoding })} />
        </label>
      ),
      '--locale': () => (
        <label className="row">
          It is written for <LocaleChoice value={settings.locale} onChange={(locale) => set({ locale })} />
        </label>
      ),
    }),
  };
  return (
    <Remedies controls={controls}>
      <section className="pane" aria-label="Preview">
        <div className="bar top">
          <h2 className="clipped">{original ? `Columns of ${original.name}` : file}</h2>
          {table && <span className="badge">{counted(table.size, 'record')}</span>}
          <span className="spacer" />
          <Button onClick={cancel}>Cancel</Button>
          <Button look="primary" icon={Check} isBusy={adding.isBusy} disabled={!table} onClick={add}>
            {original ? 'Apply' : 'Add the table'}
          </Button>
        </div>
        {adding.problem && <ProblemNote problem={adding.problem} />}
        {answer && file !== undefined && <FileFields file={file} settings={settings} preview={answer} onChange={set} />}
        {answer?.columns ? (
          <Split label="Height of the columns" share={40} isVertical>
            <ColumnFields
              columns={answer.columns}
              settings={columns}
              onChange={(changed) => setReading({ settings, columns: changed })}
            />
            {table ? (
              <>
                {table.problems.length > 0 && <Problems problems={table.problems} />}
                <Grid label="The first records" table={table} />
              </>
            ) : (
              <Awaiting problem={answer.error} />
            )}
          </Split>
        ) : (
          <Awaiting problem={answer?.error ?? problem}>Reading</Awaiting>
        )}
      </section>
    </Remedies>
  );
}
