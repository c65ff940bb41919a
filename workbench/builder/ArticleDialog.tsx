import type { ReactNode } from 'react';
import { addTable } from '../data/tables.js';
import type { Article } from '../shell/api.js';
import { Dialog } from '../ui/Dialog.js';
import { download } from '../ui/download.js';
import { ProblemNote } from '../ui/states.js';
import { stemOf } from '../ui/wording.js';
import { useBuilder } from './store.js';

/** What `read` gives for a page. */
export function ArticleDialog({ article, onClose }: { article: Article; onClose(): void }): ReactNode {
  const { markdown, table } = article;
  const name = useBuilder(({ file }) => stemOf(file));
  return (
    <Dialog
      title="The article"
      action="Save as Markdown"
      other={{ action: 'Open as a table', onSubmit: () => addTable(name, table) }}
      onSubmit={async () => download(`${name}.md`, new Blob([markdown]))}
      onClose={onClose}
    >
      {table.problems.map((problem, index) => (
        <ProblemNote key={index} problem={problem} isWarning />
      ))}
      <textarea className="article" aria-label="Markdown" readOnly value={markdown} />
    </Dialog>
  );
}
