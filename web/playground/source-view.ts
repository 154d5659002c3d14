// The findings, beside an editor for the file that they are in.

import { counted, element, fill } from './dom.js';
import { Editor } from './editor.js';
import type { Finding } from './examine.js';
import { findingsView } from './findings-view.js';

const MOST_BYTES = 2 * 1024 * 1024;

export class SourceView {
  readonly node: HTMLElement;
  /** With the edits so far. */
  readonly files: Map<string, Blob>;
  readonly #list = element('div', { className: 'pane' });
  readonly #picker = element('select', { ariaLabel: 'File' });
  readonly #editor: Editor;
  readonly #isReadOnly: boolean;
  readonly #onEdit: () => void;
  #findings: Finding[] = [];
  #openPath = '';
  /** Whether an edit has come after the findings, so that the positions of their fixes no longer hold. */
  #isStale = false;

  constructor(files: Map<string, Blob>, isReadOnly: boolean, onEdit: () => void) {
    this.files = new Map(files);
    this.#isReadOnly = isReadOnly;
    this.#onEdit = onEdit;
    this.#editor = new Editor((text) => this.#change(this.#openPath, new Blob([text])));

    fill(this.#picker, ...Array.from(files.keys(), (path) => element('option', { value: path }, path)));
    this.#picker.addEventListener('change', () => this.open(this.#picker.value));
    const note = isReadOnly && element('span', { className: 'muted' }, 'A bundle with packages cannot be edited here.');
    const file = element('div', { className: 'code-pane' }, element('div', {}, this.#picker, note), this.#editor.node);
    this.node = element('section', { className: 'card split' }, this.#list, file);
  }

  showFindings(findings: Finding[]): void {
    this.#findings = findings;
    this.#isStale = false;

    const fix = this.#isReadOnly ? undefined : (finding: Finding) => this.#fix(finding);
    fill(this.#list, ...findingsView(findings, { reveal: (finding) => this.#reveal(finding), fix }));
    this.#markOpenFile();
  }

  async open(path: string): Promise<void> {
    const content = this.files.get(path);
    if (!content || path === this.#openPath) return;
    this.#picker.value = path;

    const text = await textOf(content);
    if (this.#picker.value !== path) return;
    this.#openPath = path;
    this.#editor.open(
      path,
      text ?? `${counted(content.size, 'byte')}, not shown.`,
      this.#isReadOnly || text === undefined,
    );
    this.#markOpenFile();
  }

  destroy(): void {
    this.#editor.destroy();
  }

  #markOpenFile(): void {
    this.#editor.mark(this.#findings.filter(({ file, line }) => file === this.#openPath && line !== undefined));
  }

  #change(path: string, content: Blob): void {
    this.files.set(path, content);
    this.#isStale = true;
    this.#onEdit();
  }

  async #reveal(finding: Finding): Promise<void> {
    await this.open(finding.file);
    if (finding.file === this.#openPath) this.#editor.reveal(finding);
  }

  async #fix({ file, fix }: Finding): Promise<void> {
    await this.open(file);
    const content = this.files.get(file);
    if (!content || !fix || this.#isStale) return;

    const pieces: BlobPart[] = [];
    let copied = 0;
    for (const { bytes, text } of fix.edits.toSorted((first, second) => first.bytes[0] - second.bytes[0])) {
      pieces.push(content.slice(copied, bytes[0]), text);
      copied = bytes[1];
    }
    const fixed = new Blob([...pieces, content.slice(copied)]);
    const text = await textOf(fixed);

    // The editor gives all lines one kind of end, so the exact bytes are stored after it has reported its edit.
    if (text !== undefined) this.#editor.replaceText(text);
    this.#change(file, fixed);
  }
}

/** `undefined` for a file that editing would damage. */
async function textOf(content: Blob): Promise<string | undefined> {
  if (content.size > MOST_BYTES) return undefined;
  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(await content.arrayBuffer());
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}
