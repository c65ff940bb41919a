import { useMemo, type ReactNode } from 'react';
import { CodeEditor } from '../code/CodeEditor.js';
import { ProblemNote } from '../ui/states.js';
import { DOCUMENT, languageOf, type, useBuilder } from './store.js';

const TITLES = { elog: 'Elog', w4f: 'W4F', mdl: 'Monadic Datalog' };

/** The wrapper's text. Its cursor and the pattern tree follow each other. */
export function Source(): ReactNode {
  const { file, text, preview, error, selected } = useBuilder();
  const { outline, table } = preview;
  const language = languageOf(file);
  const warnings = useMemo(() => table?.problems.filter(({ at }) => at?.file.endsWith(file)), [table, file]);
  const names = [
    ...(outline?.patterns ?? []).map(({ name }) => ({ label: name, detail: ' pattern' })),
    ...(outline?.concepts ?? []).map(({ name }) => ({ label: name, detail: ' concept' })),
    ...(outline ? [{ label: DOCUMENT }] : []),
  ];
  const onCursor = (offset: number): void => {
    const pattern = outline?.patterns.find(({ filters }) =>
      filters.some(({ start, end }) => start <= offset && offset <= end),
    );
    if (pattern) useBuilder.setState({ selected: pattern.name });
  };
  return (
    <section className="pane source" aria-label="Source">
      <div className="bar">
        <h2>{TITLES[language]}</h2>
      </div>
      <CodeEditor
        label="The wrapper's text"
        language={language}
        text={text}
        hint="Your clicks write the rules here. You can also type them."
        error={error}
        warnings={warnings}
        names={names}
        reveal={outline?.patterns.find(({ name }) => name === selected)?.filters[0]?.start}
        sharesHistory
        onChange={type}
        onCursor={onCursor}
      />
      {error && text.trim() && <ProblemNote problem={error} />}
    </section>
  );
}
