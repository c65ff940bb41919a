import { BookA, Plus, Sparkles } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IconButton } from '../ui/controls.js';
import { colourOfColumn } from './colours.js';
import { ConceptDialog } from './forms/ConceptDialog.js';
import { FilterDialog } from './forms/FilterDialog.js';
import { Inspector } from './Inspector.js';
import { Offers, useOffers } from './Offers.js';
import { PatternTree } from './PatternTree.js';
import { finishPick } from './picking.js';
import { languageOf, useBuilder } from './store.js';

export function Sidebar(): ReactNode {
  const { file, text, preview, selected, current, error } = useBuilder();
  const [form, setForm] = useState<'pattern' | 'concept'>();
  const { patterns = [] } = preview.outline ?? {};
  const pattern = patterns.find(({ name }) => name === selected);
  const isElog = languageOf(file) === 'elog';
  const offers = useOffers();
  const close = (): void => setForm(undefined);
  return (
    // Forms name rules by their place, so they wait until the outline is that of the text.
    <aside
      className="pane sidebar"
      aria-label="Patterns"
      inert={isElog && Boolean(error) && text !== preview.text}
      onPointerDown={finishPick}
    >
      <div className="bar">
        <h2 className="spacer">{isElog ? 'Patterns' : 'Fields'}</h2>
        {isElog && <IconButton icon={BookA} label="Concepts" onClick={() => setForm('concept')} />}
        {isElog && <IconButton icon={Plus} label="Add a pattern" onClick={() => setForm('pattern')} />}
      </div>
      {!isElog && <Fields />}
      {patterns.length > 0 && <PatternTree patterns={patterns} />}
      {pattern ? (
        <Inspector key={pattern.name} pattern={pattern} />
      ) : (
        isElog && current && <Offers page={current} offers={offers} />
      )}
      {pattern && Boolean(offers.answer?.length) && (
        <button className="item more-offers" onClick={() => useBuilder.setState({ selected: undefined })}>
          <Sparkles />
          <span className="spacer clipped">Found on this page</span>
          <span className="badge">{offers.answer!.length}</span>
        </button>
      )}
      {form === 'pattern' && <FilterDialog parent={pattern?.name} onClose={close} />}
      {form === 'concept' && <ConceptDialog onClose={close} />}
    </aside>
  );
}

/** The other languages have fields, and no tree of patterns. */
function Fields(): ReactNode {
  const preview = useBuilder((state) => state.preview);
  return (
    <ul className="list">
      {preview.table?.columns.map(({ name, type }) => (
        <li key={name} className="item">
          <span className="swatch" style={{ color: colourOfColumn(preview, name) }} />
          <span className="spacer clipped">{name}</span>
          <span className="muted">{type}</span>
        </li>
      ))}
    </ul>
  );
}
