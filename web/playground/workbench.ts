// The open skill. Each edit is checked, and its summary and tools follow.

import { callTool, type Preview } from 'skill-lint-web';
import { button, type Child, element, fill, onceButton, save } from './dom.js';
import { examineEdited, type Examined } from './examine.js';
import { installBundle, installedTitle, verifyInstalled } from './installed.js';
import { summaryView } from './skill-view.js';
import { SourceView } from './source-view.js';
import { describe, say } from './status.js';
import { toolView } from './tool-view.js';

const TYPING_PAUSE_MS = 250;
/** Generated files that the editor does not have, and that the skill cannot be packed without. */
const BEYOND_SOURCES = /^\.skill-bundle\/(?:imports\.json|sources\/)/;

export class Workbench {
  /** The name of the installed skill that it shows, until the first edit makes that a draft. */
  installedName: string | undefined;
  readonly #summary = element('section', { className: 'summary' });
  readonly #tools = element('div', { id: 'tools' });
  readonly #source: SourceView;
  readonly #original: Examined;
  /** By the tool's listing, so that a form keeps its values while its schema stays. */
  #toolViews = new Map<string, { node: HTMLElement; closed: AbortController }>();
  #skill: Examined;
  #edits = 0;
  /** The latest edit that was installed or downloaded. */
  #keptEdit = 0;
  /** The check of the latest edit, until it is shown. */
  #checking: Promise<void> | undefined;

  constructor(skill: Examined, installedName?: string) {
    const isReadOnly = skill.bundle?.manifest.files.some(({ path }) => BEYOND_SOURCES.test(path)) ?? false;
    this.installedName = installedName;
    this.#skill = skill;
    this.#original = skill;
    this.#source = new SourceView(skill.sources, isReadOnly, () => this.#onEdit());

    this.#show(skill);
    const first = skill.findings.find(({ file }) => skill.sources.has(file))?.file;
    void this.#source.open(
      first ?? (skill.sources.has('SKILL.md') ? 'SKILL.md' : ([...skill.sources.keys()][0] ?? '')),
    );
  }

  get nodes(): HTMLElement[] {
    return [this.#summary, this.#source.node, this.#tools];
  }

  get hasUnkeptEdits(): boolean {
    return this.#edits !== this.#keptEdit;
  }

  showSummary(): void {
    const hadFocus = this.#summary.contains(document.activeElement);
    fill(this.#summary, ...summaryView(this.#skill, this.#actions()));
    if (hadFocus) this.#summary.querySelector('h2')?.focus();
  }

  /** Ends the tools that run. */
  close(): void {
    this.#edits++;
    this.#source.destroy();
    for (const { closed } of this.#toolViews.values()) closed.abort();
  }

  #actions(): Child[] {
    const name = this.installedName;
    if (name !== undefined) return [button({}, () => verifyInstalled(name), 'Verify')];
    if (!this.#skill.bundle) return [];

    const { manifest, zip } = this.#skill.bundle;
    const replaced = installedTitle(manifest.name);
    const disabled = this.#checking !== undefined;
    const edit = this.#edits;

    const install = () => installBundle(zip, () => (this.#keptEdit = edit));
    const download = () => {
      save(`${manifest.name}.zip`, zip);
      this.#keptEdit = edit;
    };
    return [
      onceButton({ className: 'primary', disabled }, install, replaced ? `Install, replacing ${replaced}` : 'Install'),
      button({ disabled }, download, 'Download bundle'),
    ];
  }

  #onEdit(): void {
    this.installedName = undefined;
    this.#checking = this.#checkAfterPause(++this.#edits).catch((error) => say(describe(error), 'error'));
    this.showSummary();
  }

  async #checkAfterPause(edit: number): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    if (edit !== this.#edits) return;

    const skill = await examineEdited(this.#original, this.#source.files);
    if (edit !== this.#edits) return;
    this.#checking = undefined;
    this.#show(skill);
  }

  #show(skill: Examined): void {
    this.#skill = skill;
    this.showSummary();
    this.#source.showFindings(skill.findings);

    const call: Preview['callTool'] = async (...args) => {
      await this.#checking;
      return this.installedName === undefined ? this.#skill.callTool(...args) : callTool(...args);
    };
    const earlier = this.#toolViews;
    this.#toolViews = new Map();
    for (const tool of skill.tools) {
      const key = JSON.stringify(tool);
      const closed = new AbortController();
      this.#toolViews.set(key, earlier.get(key) ?? { node: toolView(tool, call, closed.signal), closed });
      earlier.delete(key);
    }
    for (const { closed } of earlier.values()) closed.abort();
    fill(this.#tools, ...Array.from(this.#toolViews.values(), ({ node }) => node));
  }
}
