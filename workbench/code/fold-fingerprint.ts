// A wrapper's fingerprint and its picks are long and not for people to read, so the editor shows only that they are there.
import { Decoration, EditorView, WidgetType, type DecorationSet } from '@codemirror/view';

class Ellipsis extends WidgetType {
  constructor(private readonly title: string) {
    super();
  }

  toDOM(): HTMLElement {
    return Object.assign(document.createElement('span'), { className: 'folded', textContent: '…', title: this.title });
  }
}

const FOLDS = [
  { line: /(?<=^@fingerprint ).{40,}/m, title: 'What check and repair compare pages with. Saving renews it.' },
  { line: /(?<=^@meta workbench ).{40,}/m, title: 'What you have picked and excluded. Exclude and Add to keep to it.' },
].map(({ line, title }) => ({ line, folded: Decoration.replace({ widget: new Ellipsis(title) }) }));

function foldsOf({ state }: EditorView): DecorationSet {
  const ranges = FOLDS.flatMap(({ line, folded }) => {
    const found = line.exec(state.doc.toString());
    return found ? folded.range(found.index, found.index + found[0].length) : [];
  });
  return Decoration.set(ranges, true);
}

export const foldFingerprint = [EditorView.decorations.of(foldsOf), EditorView.atomicRanges.of(foldsOf)];
