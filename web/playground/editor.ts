// One file in CodeMirror, with its findings marked.

import { javascript } from '@codemirror/lang-javascript';
import { markdown } from '@codemirror/lang-markdown';
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorState, type Extension, type Text } from '@codemirror/state';
import { EditorView, highlightSpecialChars } from '@codemirror/view';
import { basicSetup } from 'codemirror';
import type { Finding } from './examine.js';

/** Characters that hide or reorder text. */
const UNSEEN = /[^\P{Cf}\u200c\u200d]/u;

export class Editor {
  readonly #view = new EditorView();
  readonly #onEdit: (text: string) => void;
  #lineEnd = '\n';

  constructor(onEdit: (text: string) => void) {
    this.#onEdit = onEdit;
  }

  get node(): HTMLElement {
    return this.#view.dom;
  }

  open(path: string, text: string, isReadOnly: boolean): void {
    this.#lineEnd = lineEndOf(text);
    const extensions = [
      basicSetup,
      languageOf(path),
      lintGutter(),
      highlightSpecialChars({ addSpecialChars: UNSEEN }),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Source' }),
      EditorState.readOnly.of(isReadOnly),
      EditorView.updateListener.of(({ docChanged, state }) => {
        // An edit must not change the file's line ends.
        if (docChanged) this.#onEdit(state.doc.sliceString(0, undefined, this.#lineEnd));
      }),
    ];
    this.#view.setState(EditorState.create({ doc: text, extensions }));
  }

  /** As one edit, which can be undone. */
  replaceText(text: string): void {
    this.#lineEnd = lineEndOf(text);
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
  }

  mark(findings: Finding[]): void {
    const { state } = this.#view;
    const diagnostics = findings.map((finding): Diagnostic => {
      const { severity, message, code } = finding;
      return { ...rangeOf(finding, state.doc), severity, message, source: code };
    });
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }

  reveal(finding: Finding): void {
    const { from, to } = rangeOf(finding, this.#view.state.doc);
    this.#view.focus();
    this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
  }

  destroy(): void {
    this.#view.destroy();
  }
}

function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function languageOf(path: string): Extension {
  if (/\.md$/i.test(path)) return markdown();
  return /\.[cm]?[jt]s$/.test(path) ? javascript({ typescript: path.endsWith('ts') }) : [];
}

function rangeOf({ line = 1, column = 1, endLine = line, endColumn = column }: Finding, text: Text) {
  return { from: offsetOf(line, column, text), to: offsetOf(endLine, endColumn, text) };
}

/** A finding counts characters after any byte order mark, and the editor counts UTF-16 units. */
function offsetOf(lineNumber: number, column: number, text: Text): number {
  const line = text.line(Math.min(lineNumber, text.lines));
  const marks = line.from === 0 && line.text.startsWith('\ufeff') ? 1 : 0;
  return (
    line.from +
    Array.from(line.text)
      .slice(0, marks + column - 1)
      .join('').length
  );
}
