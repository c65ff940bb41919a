import { autocompletion, closeBrackets, type Completion, type CompletionSource } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { Annotation, EditorState, type Extension, type Text } from '@codemirror/state';
import { EditorView, highlightActiveLine, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { useEffect, useRef, type ReactNode } from 'react';
import type { Problem } from '../shell/api.js';
import { sentenceOf } from '../ui/messages.js';
import { changeBetween } from './changes.js';
import { foldFingerprint } from './fold-fingerprint.js';
import { LANGUAGES } from './languages.js';
import './code.css';

interface CodeEditorProps {
  readonly label: string;
  readonly language: keyof typeof LANGUAGES;
  readonly text: string;
  readonly hint?: string;
  readonly error?: Problem;
  readonly warnings?: readonly Problem[];
  /** Names of the user's own, to complete besides the language's. */
  readonly names?: readonly Completion[];
  /** An offset to bring into view. */
  readonly reveal?: number;
  /** Whether undoing is left to the owner of the text. */
  readonly sharesHistory?: boolean;
  /** Without it, the text is only shown. */
  onChange?(text: string): void;
  onCursor?(offset: number): void;
}

const fromOutside = Annotation.define<true>();

function diagnosticOf(doc: Text, problem: Problem, severity: Diagnostic['severity']): Diagnostic[] {
  if (!problem.at?.line) return [];
  const line = doc.line(Math.min(problem.at.line, doc.lines));
  const from = Math.min(line.from + (problem.at.column ?? 1) - 1, line.to);
  const length = /^(?:"[^"]*"|@?[\p{L}\d_]+|.?)/u.exec(doc.sliceString(from, line.to))![0].length;
  return [{ from, to: from + length, severity, message: sentenceOf(problem) }];
}

function editing(latest: () => CodeEditorProps): Extension {
  const { language, hint, sharesHistory } = latest();
  const complete: CompletionSource = (context) => {
    const word = context.matchBefore(/[@\p{L}\d_]+/u);
    const before = context.state.sliceDoc(context.state.doc.lineAt(context.pos).from, context.pos);
    const isInText = /"|%|\/\//.test(before.replace(/"(?:[^"\\]|\\.)*"/g, ''));
    if (isInText || (!context.explicit && (!word || /^[A-Z_]\d?$/.test(word.text)))) return null;
    return {
      from: word?.from ?? context.pos,
      options: [...(latest().names ?? []), ...LANGUAGES[language].completions],
    };
  };
  return [
    lineNumbers(),
    highlightActiveLine(),
    bracketMatching(),
    closeBrackets(),
    foldFingerprint,
    autocompletion({ override: [complete], icons: false }),
    hint ? placeholder(hint) : [],
    sharesHistory ? [] : [history(), keymap.of(historyKeymap)],
    keymap.of(defaultKeymap),
    EditorView.updateListener.of(({ transactions, docChanged, selectionSet, state }) => {
      if (transactions.some((transaction) => transaction.annotation(fromOutside))) return;
      if (docChanged) latest().onChange?.(state.doc.toString());
      else if (selectionSet) latest().onCursor?.(state.selection.main.head);
    }),
  ];
}

export function CodeEditor(props: CodeEditorProps): ReactNode {
  const { label, language, text, error, warnings, reveal } = props;
  const holder = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;

  useEffect(() => {
    const extensions = [
      LANGUAGES[language].syntax,
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      latest.current.onChange ? editing(() => latest.current) : EditorState.readOnly.of(true),
    ];
    view.current = new EditorView({ parent: holder.current!, doc: latest.current.text, extensions });
    return () => view.current!.destroy();
  }, [language, label]);

  useEffect(() => {
    const old = view.current!.state.doc.toString();
    // Only what differs is replaced, so that the cursor and the scroll position stay.
    if (old !== text) view.current!.dispatch({ changes: changeBetween(old, text), annotations: fromOutside.of(true) });
  }, [text]);

  useEffect(() => {
    const { state } = view.current!;
    const marked = [
      ...(error ? diagnosticOf(state.doc, error, 'error') : []),
      ...(warnings ?? []).flatMap((warning) => diagnosticOf(state.doc, warning, 'warning')),
    ];
    view.current!.dispatch(setDiagnostics(state, marked));
  }, [error, warnings]);

  // The error's message takes room from the editor. Someone who is typing keeps their own line in view.
  useEffect(() => {
    const { state, hasFocus } = view.current!;
    const [fault] = error ? diagnosticOf(state.doc, error, 'error') : [];
    if (fault)
      view.current!.dispatch({ effects: EditorView.scrollIntoView(hasFocus ? state.selection.main.head : fault.from) });
  }, [error]);

  useEffect(() => {
    if (reveal === undefined || view.current!.hasFocus) return;
    const anchor = Math.min(reveal, view.current!.state.doc.length);
    const effects = EditorView.scrollIntoView(anchor, { y: 'center' });
    view.current!.dispatch({ selection: { anchor }, effects, annotations: fromOutside.of(true) });
  }, [reveal]);

  return <div ref={holder} className="code-editor" />;
}
