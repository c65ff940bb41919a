import {
  AppWindow,
  Columns2,
  CornerDownRight,
  FileText,
  Globe,
  PaintbrushVertical,
  Plus,
  RotateCw,
  X,
} from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { PageFrame } from '../page/PageFrame.js';
import type { NodeFacts, NodeId, Problem } from '../shell/api.js';
import { addressOf, upload } from '../shell/opening.js';
import { Button, Field, IconButton, Select } from '../ui/controls.js';
import { Dialog } from '../ui/Dialog.js';
import { FileButton } from '../ui/FileButton.js';
import { Empty, ProblemNote } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';
import { report } from '../shell/Notices.js';
import { layersOf } from './colours.js';
import { addPage, closePage, reloadPages, type Retry } from './loading.js';
import { PickBar } from './PickBar.js';
import { finishPick, pickAt } from './picking.js';
import { DOCUMENT, languageOf, shownPagesOf, useBuilder, type BuilderState, type OpenPage } from './store.js';

const OUTDATED: Problem = {
  code: 'page-outdated',
  cause: 'this page was not loaded in the way that the wrapper now says',
};

const isWeb = ({ address }: OpenPage): boolean => /^https?:/i.test(address);
const isFetched = (page: OpenPage): boolean => isWeb(page) && !page.takenBy;
const reload = (retry?: Retry): void => void reloadPages(retry).catch(report);

function problemsOf(page: OpenPage, { preview: { outline }, isLoading }: BuilderState): readonly Problem[] {
  const isOutdated = outline && !isLoading && isFetched(page) && page.browser !== outline.browser;
  return isOutdated ? [OUTDATED] : page.problems;
}

export function Pages(): ReactNode {
  const state = useBuilder();
  const { current, missing, isLoading, preview, error } = state;
  const pages = shownPagesOf(state);
  const usesBrowser = preview.outline?.browser !== undefined;
  const mayUseBrowser = preview.outline && !error && (usesBrowser || pages.some(isFetched));
  const [isSideBySide, setSideBySide] = useState(false);
  const [isPlain, setPlain] = useState(false);
  const [isAdding, setAdding] = useState(false);
  const show = (id: string): void => {
    useBuilder.setState({ current: id });
    void finishPick();
  };
  return (
    <section className="pane pages" aria-label="Pages">
      <div className="bar page-tabs">
        <ul className="row">
          {pages.map((page) => (
            <li key={page.id} className={page.id === current ? 'current' : ''}>
              <button
                className="row"
                title={page.address}
                aria-current={page.id === current}
                onClick={() => show(page.id)}
              >
                {page.pattern !== DOCUMENT ? <CornerDownRight /> : isWeb(page) ? <Globe /> : <FileText />}
                <span className="clipped">{page.title}</span>
              </button>
              <IconButton icon={X} label={`Close ${page.title}`} onClick={() => closePage(page)} />
            </li>
          ))}
        </ul>
        <IconButton icon={Plus} label="Add a page" onClick={() => setAdding(true)} />
        <span className="spacer" />
        <IconButton icon={RotateCw} label="Load the pages again" isBusy={isLoading} onClick={() => reload()} />
        {mayUseBrowser && (
          <IconButton
            icon={AppWindow}
            label="Load the pages in a browser, with their scripts, frames and shadow DOM"
            aria-pressed={usesBrowser}
            onClick={() => reload({ browser: !usesBrowser })}
          />
        )}
        <IconButton
          icon={PaintbrushVertical}
          label="Switch the page's styles off"
          aria-pressed={isPlain}
          onClick={() => setPlain(!isPlain)}
        />
        <IconButton
          icon={Columns2}
          label="Side by side"
          aria-pressed={isSideBySide}
          disabled={pages.length < 2}
          onClick={() => setSideBySide(!isSideBySide)}
        />
      </div>
      {pages.length > 0 && <PickBar />}
      {missing.map((page) => (
        <div key={page.address} className="missing-page">
          <ProblemNote problem={{ ...page.problem, at: { file: page.address } }} />
          <IconButton icon={X} label={`Forget ${page.address}`} onClick={() => closePage(page)} />
        </div>
      ))}
      {preview.unset?.map((name) => (
        <ProblemNote
          key={name}
          problem={{ code: 'missing-secret', cause: `a run needs the variable ${name}` }}
          isWarning
        />
      ))}
      <div className="page-row">
        {pages.map((page) => (
          <div key={page.id} className="pane" hidden={!isSideBySide && page.id !== current}>
            {problemsOf(page, state).map((problem) => (
              <ProblemNote key={problem.code} problem={problem} isWarning />
            ))}
            <MarkedPage page={page} isPlain={isPlain} />
          </div>
        ))}
        {pages.length === 0 && (
          <Empty
            icon={Globe}
            title="No page to try it on"
            actions={<Button onClick={() => setAdding(true)}>Choose a page</Button>}
          >
            Add a page to see what this wrapper finds there.
          </Empty>
        )}
      </div>
      {isAdding && <AddPage onClose={() => setAdding(false)} />}
    </section>
  );
}

function MarkedPage({ page, isPlain }: { page: OpenPage; isPlain: boolean }): ReactNode {
  const { id } = page;
  const { file, preview, selected, offered, current, picking, revealed } = useBuilder();
  const layers = useMemo(
    () =>
      offered?.length && id === current
        ? [{ marks: offered, colour: 0, isStrong: true }]
        : layersOf(preview, id, selected),
    [preview, id, selected, offered, current],
  );
  const focus = [picking?.pick, revealed].find((place) => place?.page === id)?.node;
  const offer = id === current ? offered?.[0]?.[0] : undefined;
  const labelOf =
    languageOf(file) === 'w4f' ? (node: NodeId): ReactNode => <HelPath page={id} node={node} /> : undefined;
  return (
    <PageFrame
      page={page}
      layers={layers}
      isPlain={isPlain}
      focus={offer ?? focus}
      labelOf={labelOf}
      onPick={(pointed) => pickAt(id, pointed)}
    />
  );
}

function HelPath({ page, node }: { page: string; node: NodeId }): ReactNode {
  return useAnswer<NodeFacts>(`workbench/pages/${page}/nodes/${node}`).answer?.hel.hierarchy ?? '…';
}

function AddPage({ onClose }: { onClose(): void }): ReactNode {
  const [address, setAddress] = useState('');
  const [pattern, setPattern] = useState(DOCUMENT);
  const outline = useBuilder(({ preview }) => preview.outline);
  const linked = outline?.patterns.filter(({ role }) => role === 'page').map(({ name }) => name) ?? [];
  return (
    <Dialog title="Add a page" action="Open" onSubmit={() => addPage(addressOf(address), pattern)} onClose={onClose}>
      <Field label="Address or file" hint="The wrapper is tried on all open pages, and learns from them all.">
        <span className="row">
          <input className="spacer" required value={address} onChange={({ target }) => setAddress(target.value)} />
          <FileButton onFile={(file) => upload(file).then(setAddress, report)}>Choose…</FileButton>
        </span>
      </Field>
      {linked.length > 0 && (
        <Field label="Read it as">
          <Select value={pattern} choices={[[DOCUMENT, 'a start page'], ...linked]} onChange={setPattern} />
        </Field>
      )}
    </Dialog>
  );
}
