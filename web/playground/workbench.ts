// The open skill. Each edit is checked, and its summary and tools follow.

import { callTool, type Preview } from 'skill-lint-web';
import { button, type Child, element, fill, onceButton, save } from './dom.js';
import { examine, type Examined } from './examine.js';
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
  readonly #folderName: string;
  /** By the tool's listing, so that a form keeps its values while its schema stays. */
  #toolViews = new Map<string, { node: HTMLElement; closed: AbortController }>();
  #skill: Examined;
  #edits = 0;

  constructor(skill: Examined, installedName?: string) {
    const isReadOnly = skill.bundle?.manifest.files.some(({ path }) => BEYOND_SOURCES.test(path)) ?? false;
    this.installedName = installedName;
    this.#skill = skill;
    this.#folderName = folderNameOf(skill);
    this.#source = new SourceView(skill.sources, isReadOnly, () => this.#checkAfterPause());

    this.#show(skill);
    const first = skill.findings.find(({ file }) => skill.sources.has(file))?.file;
    void this.#source.open(
      first ?? (skill.sources.has('SKILL.md') ? 'SKILL.md' : ([...skill.sources.keys()][0] ?? '')),
    );
  }

  get nodes(): HTMLElement[] {
    return [this.#summary, this.#source.node, this.#tools];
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
    return [
      onceButton(
        { className: 'primary' },
        () => installBundle(zip),
        replaced ? `Install, replacing ${replaced}` : 'Install',
      ),
      button({}, () => save(`${manifest.name}.zip`, zip), 'Download bundle'),
    ];
  }

  #checkAfterPause(): void {
    const edit = ++this.#edits;
    this.installedName = undefined;

    setTimeout(async () => {
      if (edit !== this.#edits) return;
      try {
        const skill = await examine({ name: this.#folderName, files: Object.fromEntries(this.#source.files) });
        if (edit === this.#edits) this.#show(skill);
      } catch (error) {
        say(describe(error), 'error');
      }
    }, TYPING_PAUSE_MS);
  }

  #show(skill: Examined): void {
    this.#skill = skill;
    this.showSummary();
    this.#source.showFindings(skill.findings);

    const call: Preview['callTool'] = (...args) =>
      (this.installedName === undefined ? this.#skill.callTool : callTool)(...args);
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

/** A lone `SKILL.md` has no folder, and an archive goes by its skill's name. */
function folderNameOf({ root, name }: Examined): string {
  if (root === '.') return '';
  return /\.(?:zip|skill|t?gz)$/i.test(root) ? name : (root.split('/').at(-1) ?? '');
}
