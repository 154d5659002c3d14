// Wires the page: where a skill comes from, and what can be done with it.

import {
  callTool,
  discover,
  install,
  type Preview,
  preview,
  SkillError,
  type Source,
  tools,
  uninstall,
  verify,
} from 'skill-lint-web';
import { button, byId, counted, element, fill, save } from './dom.js';
import { SAMPLES } from './samples.js';
import { skillView, verdictOf } from './skill-view.js';
import { attempt, describe, say } from './status.js';

let latestOpening = 0;

/** Of two skills that are being opened, the one chosen last is shown. */
function show(name: string, load: () => Promise<[Preview, HTMLElement[]]>): Promise<void> {
  const opening = ++latestOpening;
  return attempt(`Checking ${name}…`, async () => {
    const [skill, actions] = await load().catch((error) => {
      // The skill that was open before must not look like the one that was refused.
      if (opening === latestOpening) fill(byId('skill'), element('h2', {}, `${name} could not be opened`));
      throw error;
    });
    if (opening !== latestOpening) return undefined;
    fill(byId('skill'), ...skillView(skill, actions));
    byId('skill').querySelector('h2')?.focus();
    return `Checked ${name}: ${verdictOf(skill).toLowerCase()}.`;
  });
}

function openSource(name: string, source: Source): Promise<void> {
  return show(name, async () => {
    const skill = await preview(source);
    if (!skill.bundle) return [skill, []];
    const { manifest, zip } = skill.bundle;
    const actions = [
      button({ className: 'primary' }, () => installBundle(zip), 'Install'),
      button({}, () => save(`${manifest.name}.zip`, zip), 'Download bundle'),
    ];
    return [skill, actions];
  });
}

function openInstalled(name: string): Promise<void> {
  return show(`the installed ${name}`, async () => {
    const skills = await (await navigator.storage.getDirectory()).getDirectoryHandle('skills');
    const skill = await preview(await skills.getDirectoryHandle(name));
    return [{ ...skill, tools: await tools(name), callTool }, [button({}, () => verifyInstalled(name), 'Verify')]];
  });
}

function installBundle(zip: Blob): Promise<void> {
  return attempt('Installing…', async () => {
    const { name, upToDate } = await install(zip).catch((error: unknown) => {
      const isDowngrade = error instanceof SkillError && error.code === 'downgrade';
      if (!isDowngrade || !confirm('A higher version is installed. Replace it?')) throw error;
      return install(zip, { allowDowngrade: true });
    });
    await listInstalled();
    if (upToDate) return `${name} is installed and up to date.`;
    return `Installed ${name} under /skills/${name}.`;
  });
}

function verifyInstalled(name: string): Promise<void> {
  return attempt(`Verifying ${name}…`, async () => {
    const { ok, files, problems } = await verify(name);
    if (ok) return `${name} is intact: ${counted(files.length, 'file')}.`;
    const damaged = files
      .filter(({ status }) => status !== 'verified')
      .map(({ path, status }) => `${path} is ${status}.`);
    say([...damaged, ...problems.map(({ message }) => message)].join(' '), 'error');
    return undefined;
  });
}

function removeInstalled(name: string): Promise<void> {
  return attempt(`Removing ${name}…`, async () => {
    await uninstall(name);
    await listInstalled();
    byId('installed-title').focus();
    return `Removed ${name}.`;
  });
}

function choice(name: string, about: string, open: () => unknown, ...others: HTMLElement[]): HTMLElement {
  const labels = [element('b', {}, name), element('span', { className: 'muted' }, about)];
  return element('li', {}, button({ className: 'choice' }, open, ...labels), ...others);
}

function installedChoice(name: string, about: string): HTMLElement {
  const remove = button({ className: 'quiet', ariaLabel: `Remove ${name}` }, () => removeInstalled(name), 'Remove');
  return choice(name, about, () => openInstalled(name), remove);
}

async function listInstalled(): Promise<void> {
  const { entries, dropped } = await discover();
  const rows = [
    ...entries.map(({ name, version }) => installedChoice(name, version ?? 'No version')),
    ...dropped.map(({ name, reason }) => installedChoice(name, reason)),
  ];
  fill(byId('installed'), ...rows, rows.length === 0 && element('li', { className: 'muted' }, 'Nothing yet.'));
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
listInstalled().catch((error) => say(describe(error), 'error'));
