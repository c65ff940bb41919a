// A wrapper's fingerprint is long and not for people to read, so the editor shows only that it is there.
import { Decoration, EditorView, WidgetType, type DecorationSet } from '@codemirror/view';

class Ellipsis extends WidgetType {
  toDOM(): HTMLElement {
    const title = 'What check and repair compare pages with. Saving renews it.';
    return Object.assign(document.createElement('span'), { className: 'folded', textContent: '…', title });
  }
}

const folded = Decoration.replace({ widget: new Ellipsis() });

function foldsOf({ state }: EditorView): DecorationSet {
  const found = /(?<=^@fingerprint ).{40,}/m.exec(state.doc.toString());
  return Decoration.set(found ? folded.range(found.index, found.index + found[0].length) : []);
}

export const foldFingerprint = [EditorView.decorations.of(foldsOf), EditorView.atomicRanges.of(foldsOf)];
