// The bar above the page, which says what the last click did and offers what else it could mean.
import {
  Ban,
  Check as Done,
  ChevronsRight,
  CornerDownRight,
  Funnel,
  Link,
  ListPlus,
  Maximize2,
  Minimize2,
  MousePointerClick,
  Plus,
  X,
} from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { narrowerThan, widerThan } from '../page/pointing.js';
import type { NodeFacts, PatternOutline } from '../shell/api.js';
import { Button, Check, IconButton, Select, type Choices } from '../ui/controls.js';
import { Menu } from '../ui/Menu.js';
import { ProblemNote } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';
import { counted } from '../ui/wording.js';
import { colourOf } from './colours.js';
import { KeepDialog } from './forms/KeepDialog.js';
import { ProposalDialog } from './forms/ProposalDialog.js';
import { amend, cancelPick, finishPick, meanInstead, typeName } from './picking.js';
import { DOCUMENT, languageOf, type, useBuilder, type Picking } from './store.js';

interface PickProps {
  readonly picking: Picking;
  readonly facts?: NodeFacts;
}

export function PickBar(): ReactNode {
  const picking = useBuilder((state) => state.picking);
  const isElog = useBuilder(({ file }) => languageOf(file) === 'elog');
  const { answer: facts } = useAnswer<NodeFacts>(
    picking && `workbench/pages/${picking.pick.page}/nodes/${picking.pick.node}`,
  );
  if (!picking) {
    return (
      <p className="bar pick-bar muted">
        <MousePointerClick />
        {isElog
          ? 'Click a value to make a field of it, or drag over a part of a text. Click a highlight to exclude it or follow its link.'
          : 'Point at a value to see its path, and click to write a rule for it.'}
      </p>
    );
  }
  const Actions = !isElog ? HelActions : picking.made?.placement ? NewField : MatchActions;
  return (
    <>
      <div className="bar pick-bar active" role="toolbar" aria-label="The picked value">
        <Actions picking={picking} facts={facts} />
        <IconButton icon={X} label="Cancel" onClick={cancelPick} />
      </div>
      {picking.proposed && <ProposalDialog proposal={picking.proposed.proposal} />}
      {picking.problem && <ProblemNote problem={picking.problem} />}
    </>
  );
}

function takeChoices({ text, link, image, attributes }: NodeFacts): Choices<string> {
  const kinds = Object.entries({ text, link, image }).flatMap(([kind, value]) => (value ? kind : []));
  return [...kinds.map((kind) => [kind, `Its ${kind}`] as const), ...attributes.map((name) => `@${name}`)];
}

function NewField({ picking, facts }: PickProps): ReactNode {
  const { shown, pick, pattern = '', typedName, made } = picking;
  const { edit, placement } = made!;
  const { parent, parents, madeList } = placement!;
  const preview = useBuilder((state) => state.preview);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current!.select(), [pick]);
  const node = shown.node(pick.node)!;
  const moveTo = (other: Node | undefined): (() => void) | undefined =>
    other && (() => amend({ pick: { page: pick.page, node: shown.idOf(other)!, isExact: true }, parent: undefined }));
  const [widen, narrow] = [moveTo(widerThan(shown, node)), moveTo(narrowerThan(node, picking.innermost))];
  const takes = facts ? takeChoices(facts) : [];
  const holdsRecords = preview.outline?.patterns.some(({ name, role, leadsToRecords }) =>
    parent === DOCUMENT ? role === 'record' : name === parent && leadsToRecords,
  );
  const mayBeList = madeList || (parent === parents.at(-1) && !holdsRecords);
  return (
    <>
      <span className="swatch" style={{ color: colourOf(preview, pattern) }} />
      <input
        ref={input}
        className="field-name"
        aria-label="Name of the field"
        spellCheck={false}
        data-untouched={typedName === undefined ? '' : undefined}
        value={typedName ?? pattern}
        onChange={({ target }) => typeName(target.value)}
        onKeyDown={({ key }) =>
          key === 'Enter' && finishPick().then(() => (shown.window.frameElement!.parentElement as HTMLElement).focus())
        }
      />
      <span className="badge">{counted(preview.marks?.[pick.page]?.[pattern]?.length ?? 0, 'match', 'matches')}</span>
      <IconButton icon={Maximize2} label="Wider" disabled={!widen} onClick={widen} />
      <IconButton icon={Minimize2} label="Narrower" disabled={!narrow} onClick={narrow} />
      {takes.length > 1 && !pick.range && (
        <Select
          aria-label="What to take"
          value={pick.take ?? ''}
          choices={takes}
          onChange={(take) => amend({ pick: { ...pick, take } })}
        />
      )}
      {parents.length > 1 && (
        <Select
          aria-label="Parent"
          value={parent}
          choices={parents.map((name) => [name, `In ${name === parents.at(-1) ? 'the page' : name}`])}
          onChange={(name) => amend({ parent: name })}
        />
      )}
      {mayBeList && (
        <Check
          label="List"
          title="A record for each item like this one"
          checked={madeList}
          onChange={(isList) => amend({ isList, many: false })}
        />
      )}
      {!madeList && (
        <Check
          label="Many"
          title="All such values, and not only the first"
          checked={edit.many}
          onChange={(many) => amend({ many })}
        />
      )}
      <span className="spacer" />
      <OtherMeanings picking={picking} facts={facts} />
      <Button look="primary" icon={Done} onClick={finishPick}>
        Done
      </Button>
    </>
  );
}

function MatchActions({ picking, facts }: PickProps): ReactNode {
  const { pattern, made } = picking;
  const { preview } = useBuilder();
  const [isKeeping, setKeeping] = useState(false);
  const outline = preview.outline?.patterns.find(({ name }) => name === pattern);
  const record = preview.outline?.patterns.find(({ name, role }) => role === 'record' && name === outline?.parent);
  const excluding = ({ name }: PatternOutline, label: string): ReactNode => (
    <Button icon={Ban} onClick={() => meanInstead((pick) => ({ kind: 'exclude', pattern: name, pick }))}>
      {label}
    </Button>
  );
  return (
    <>
      {outline && <span className="swatch" style={{ color: colourOf(preview, outline.name) }} />}
      <strong>{outline?.label}</strong>
      <span className="muted clipped spacer">
        {made ? 'The wrapper now goes on to the next page by this link.' : facts?.text}
      </span>
      {outline && !made && excluding(outline, 'Exclude')}
      {record && excluding(record, `Exclude this ${record.label}`)}
      {outline?.role === 'field' && (
        <IconButton icon={Funnel} label="Keep only some records" onClick={() => setKeeping(true)} />
      )}
      {outline && isKeeping && <KeepDialog field={outline} onClose={() => setKeeping(false)} />}
      <Button
        icon={Plus}
        look="quiet"
        onClick={() =>
          amend({
            pick: {
              ...picking.pick,
              isExact: true,
              take: facts?.link && !made ? 'link' : facts?.text ? 'text' : undefined,
            },
          })
        }
      >
        {made ? 'A field instead' : 'New field'}
      </Button>
      <OtherMeanings picking={picking} facts={facts} />
    </>
  );
}

function OtherMeanings({ picking: { pattern, made }, facts }: PickProps): ReactNode {
  const { preview } = useBuilder();
  const patterns = preview.outline?.patterns ?? [];
  const isNext = patterns.some(({ name, role }) => name === pattern && role === 'next');
  const isMiss = (made?.placement && !made.placement.madeList) ?? pattern === undefined;
  const others = patterns.filter(({ name, role }) => name !== pattern && (role === 'field' || role === 'record'));
  const items = others.map(({ name, label }) => ({
    label,
    onChoose: () => meanInstead((pick) => ({ kind: 'include', pattern: name, pick })),
  }));
  const isInPage = !made || made.placement?.parent === made.placement?.parents.at(-1);
  return (
    <>
      {isMiss && items.length > 0 && (
        <Menu
          label="Add to"
          icon={ListPlus}
          look="quiet"
          title="This is a value that a pattern has missed"
          items={items}
        />
      )}
      {facts?.link && made && isInPage && !isNext && (
        <Button icon={ChevronsRight} look="quiet" onClick={() => meanInstead((pick) => ({ kind: 'next-page', pick }))}>
          Next page
        </Button>
      )}
      {facts?.link && (
        <Button icon={isNext ? Link : CornerDownRight} look="quiet" title={facts.link} onClick={() => follow(isNext)}>
          {isNext ? 'Open it' : 'Follow link'}
        </Button>
      )}
    </>
  );
}

/** A field that has been named stays. One that has not was only the way to its link. */
async function follow(keepsPattern: boolean): Promise<void> {
  const { picking } = useBuilder.getState();
  if (picking && (keepsPattern || picking.typedName)) {
    await finishPick();
    useBuilder.setState({ picking: { shown: picking.shown, pick: picking.pick } });
  }
  await meanInstead((pick) => ({ kind: 'follow', pick, isList: picking?.made?.edit.isList }));
}

function HelActions({ facts }: PickProps): ReactNode {
  const write = (path: string): void => {
    const { text } = useBuilder.getState();
    const rule = `value${(text.match(/^value\d+ =/gm)?.length ?? 0) + 1} = ${path}.txt;\n`;
    const end = text.search(/\n?^(?:XML_MAPPING|SCHEMA|RETRIEVAL_RULES)\b/m);
    if (!text.includes('EXTRACTION_RULES')) type(`EXTRACTION_RULES\n${rule}${text}`);
    else
      type(
        end > text.indexOf('EXTRACTION_RULES')
          ? text.slice(0, end) + rule + text.slice(end)
          : `${text.trimEnd()}\n${rule}`,
      );
  };
  return (
    <>
      {Object.entries(facts?.hel ?? {}).map(([kind, path]) => (
        <Button
          key={kind}
          icon={Plus}
          style={{ flex: '0 1 auto', minWidth: 0 }}
          title={`Write a rule with this ${kind} path`}
          onClick={() => write(path)}
        >
          <code className="clipped">{path}</code>
        </Button>
      ))}
      <span className="spacer" />
    </>
  );
}
