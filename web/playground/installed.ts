// The skills in this browser: their list, and installing, verifying and removing one.

import { discover, install, setAside, SkillError, verify } from 'skill-lint-web';
import { button, byId, counted, element, fill, onceButton } from './dom.js';
import { attempt, say } from './status.js';

/** As in "calculator 1.0.0", by name. */
let titles = new Map<string, string>();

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
      () => removeInstalled(name),
      'Remove',
    );
    return choice(name, about, () => open(name), remove);
  });
  fill(byId('installed'), ...rows, rows.length === 0 && element('li', { className: 'muted' }, 'Nothing yet.'));
}

export function installBundle(zip: Blob): Promise<void> {
  return attempt('Installing…', async () => {
    const { name, upToDate } = await install(zip).catch((error: unknown) => {
      const isDowngrade = error instanceof SkillError && error.code === 'downgrade';
      if (!isDowngrade || !confirm('A higher version is installed. Replace it?')) throw error;
      return install(zip, { allowDowngrade: true });
    });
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

function removeInstalled(name: string): Promise<void> {
  return attempt(`Removing ${name}…`, async () => {
    const putBack = await setAside(name);
    const undo = onceButton(
      {},
      () => attempt(`Putting ${name} back…`, () => putBack().then(() => `${name} is back.`)),
      'Undo',
    );
    say(`Removed ${name}. `, 'ok', undo);
    undo.focus();
    return undefined;
  });
}
