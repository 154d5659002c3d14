// The skills in this browser: their list, and installing, verifying and removing one.

import { discover, install, setAside, SkillError, verify } from 'skill-lint-web';
import { button, byId, counted, element, fill, onceButton } from './dom.js';
import { attempt, say } from './status.js';

/** As in "calculator 1.0.0", by name. */
let titles = new Map<string, string>();

/** By name. Each holds the only copy of a removed skill, until the page is closed. */
const undos = new Map<string, () => Promise<void>>();

export function installedTitle(name: string): string | undefined {
  return titles.get(name);
}

export function choice(name: string, about: string, open: () => unknown, ...others: HTMLElement[]): HTMLElement {
  const labels = [element('b', {}, name), element('span', { className: 'muted' }, about)];
  return element('li', {}, button({ className: 'choice' }, open, ...labels), ...others);
}

export async function listInstalled(open: (name: string) => unknown): Promise<void> {
  const { entries, dropped } = await discover();
  const skills = [
    ...entries.map(({ name, version }) => ({
      name,
      title: version ? `${name} ${version}` : name,
      about: version ?? 'No version',
    })),
    ...dropped.map(({ name, reason }) => ({ name, title: name, about: reason })),
  ];
  titles = new Map(skills.map(({ name, title }) => [name, title]));

  const rows = skills.map(({ name, about }) => {
    const remove = onceButton(
      { className: 'quiet', ariaLabel: `Remove ${name}` },
      () => removeInstalled(name, () => listInstalled(open)),
      'Remove',
    );
    return choice(name, about, () => open(name), remove);
  });
  const none = rows.length === 0 && element('li', { className: 'muted' }, 'Nothing yet.');
  const removed = [...undos].filter(([name]) => !titles.has(name));
  fill(byId('installed'), ...rows, none, ...removed.map(([name, putBack]) => removedRow(name, putBack)));
}

function removedRow(name: string, putBack: () => Promise<void>): HTMLElement {
  const undo = () =>
    attempt(`Putting ${name} back…`, async () => {
      await putBack();
      undos.delete(name);
      return `${name} is back.`;
    });
  const undoButton = onceButton({ className: 'quiet', ariaLabel: `Undo removing ${name}` }, undo, 'Undo');
  return element('li', {}, element('span', { className: 'muted' }, `Removed ${name}`), undoButton);
}

export function installBundle(zip: Blob, onInstalled: () => void): Promise<void> {
  return attempt('Installing…', async () => {
    const { name, upToDate } = await install(zip).catch((error: unknown) => {
      const isDowngrade = error instanceof SkillError && error.code === 'downgrade';
      if (!isDowngrade || !confirm('A higher version is installed. Replace it?')) throw error;
      return install(zip, { allowDowngrade: true });
    });
    onInstalled();
    return upToDate ? `${name} is installed and up to date.` : `Installed ${name} under /skills/${name}.`;
  });
}

export function verifyInstalled(name: string): Promise<void> {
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

function removeInstalled(name: string, listAgain: () => Promise<void>): Promise<void> {
  return attempt(`Removing ${name}…`, async () => {
    undos.set(name, await setAside(name));
    await listAgain();
    byId('installed-title').focus();
    return `Removed ${name}.`;
  });
}
