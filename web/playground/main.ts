// Wires the page: where a skill comes from, and what can be done with it.

import { onChange, SkillError, type Source, tools, validate } from 'skill-lint-web';
import { wireChat } from './chat.js';
import { byId, type Child, counted, element, fill } from './dom.js';
import { examine } from './examine.js';
import { choice, installedTitle, listInstalled } from './installed.js';
import { SAMPLES } from './samples.js';
import { verdictOf } from './skill-view.js';
import { attempt, describe, say } from './status.js';
import { Workbench } from './workbench.js';

type Given = Exclude<Source, string>;

interface View {
  /** Makes what the page then shows. */
  draw(): Workbench | Child[];
  status: string;
}

let workbench: Workbench | undefined;
let latestOpening = 0;

function replaceView(view: Workbench | Child[]): void {
  workbench?.close();
  workbench = view instanceof Workbench ? view : undefined;
  fill(byId('skill'), ...(view instanceof Workbench ? view.nodes : view));
}

/** Of two skills that are being opened, the one chosen last is shown. */
async function show(name: string, load: () => Promise<View>): Promise<void> {
  if (workbench?.hasUnkeptEdits && !confirm('Your edits are neither installed nor downloaded. Drop them?')) return;

  const opening = ++latestOpening;
  return attempt(`Checking ${name}…`, async () => {
    const { draw, status } = await load().catch((error) => {
      // The skill that was open before must not look like the one that was refused.
      if (opening === latestOpening) replaceView([element('h2', {}, `${name} could not be opened`)]);
      throw error;
    });
    if (opening !== latestOpening) return undefined;

    replaceView(draw());
    byId('skill').querySelector('h2')?.focus();
    return status;
  });
}

function openSource(name: string, source: Given, folder?: string): Promise<void> {
  return show(name, async () => {
    try {
      const skill = await examine(source, folder);
      return { draw: () => new Workbench(skill), status: `Checked ${name}: ${verdictOf(skill).toLowerCase()}.` };
    } catch (error) {
      if (error instanceof SkillError && error.code === 'several-skills') return chooser(name, source);
      throw error;
    }
  });
}

async function chooser(name: string, source: Given): Promise<View> {
  const { skills } = await validate(source);
  const rows = skills.map(({ name: skill, root, ok }) => {
    const folder = root.slice(name.length + 1);
    return choice(skill, ok ? folder : `${folder}, with errors`, () => openSource(skill, source, folder));
  });

  const title = `${name} holds ${counted(skills.length, 'skill')}`;
  return {
    draw: () => [element('h2', { tabIndex: -1 }, title), element('ul', { className: 'choices' }, ...rows)],
    status: 'Choose one.',
  };
}

function openInstalled(name: string): Promise<void> {
  return show(`the installed ${name}`, async () => {
    const skills = await (await navigator.storage.getDirectory()).getDirectoryHandle('skills');
    const skill = { ...(await examine(await skills.getDirectoryHandle(name))), tools: await tools(name) };
    return {
      draw: () => new Workbench(skill, name),
      status: `Checked the installed ${name}: ${verdictOf(skill).toLowerCase()}.`,
    };
  });
}

/** This tab or another has installed or removed the skill `name`. */
async function followChange(name?: string): Promise<void> {
  await listInstalled(openInstalled).catch((error) => say(describe(error), 'error'));

  if (name === undefined || name !== workbench?.installedName) workbench?.showSummary();
  else if (installedTitle(name)) await openInstalled(name);
  else replaceView([element('h2', {}, `${name} was removed`)]);
}

function wirePicker(kind: 'folder' | 'file'): void {
  const input = byId<HTMLInputElement>(kind);
  byId(`choose-${kind}`).addEventListener('click', () => input.click());
  input.addEventListener('change', () => {
    const files = [...(input.files ?? [])];
    // Choosing the same folder again, after an edit, must count as a change.
    input.value = '';
    if (!files[0]) return;
    if (kind === 'file') void openSource(files[0].name, files[0]);
    else void openSource(files[0].webkitRelativePath.split('/')[0] ?? '', files);
  });
}

function wireDrop(): void {
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.add('dragging');
  });
  addEventListener('dragleave', () => document.body.classList.remove('dragging'));
  addEventListener('drop', (event) => {
    document.body.classList.remove('dragging');
    const [item, another] = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === 'file');
    if (!item) return;
    event.preventDefault();
    if (another) return say('Drop one thing: the folder that holds the skill, or its zip.', 'error');
    const entry = item.webkitGetAsEntry();
    const source = entry?.isDirectory ? (entry as FileSystemDirectoryEntry) : item.getAsFile();
    if (source) void openSource(source.name, source);
  });
}

fill(
  byId('samples'),
  ...SAMPLES.map(({ about, folder }) => choice(folder.name, about, () => openSource(folder.name, folder))),
);
wirePicker('folder');
wirePicker('file');
wireDrop();
wireChat();
addEventListener('beforeunload', (event) => workbench?.hasUnkeptEdits && event.preventDefault());
onChange(followChange);
void followChange();
