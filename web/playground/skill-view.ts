// One skill: its verdict and actions, its findings and source, and its tools.

import type { Preview } from 'skill-lint-web';
import { counted, element } from './dom.js';
import { sourceView } from './source-view.js';
import { toolView } from './tool-view.js';

export function skillView(skill: Preview, actions: HTMLElement[]): HTMLElement[] {
  const { bundle, report, refusal } = skill;
  const version = bundle?.manifest.version;
  const about = element(
    'div',
    {},
    element(
      'div',
      { className: 'row' },
      element('h2', { tabIndex: -1 }, report.skills[0]?.name ?? skill.root),
      version !== undefined && element('span', { className: 'muted' }, version),
      element('span', { className: `badge ${toneOf(report)}` }, verdictOf(skill)),
      ...(report.skills[0]?.targets ?? []).map((target) =>
        element('span', { className: 'badge', title: 'Target' }, target),
      ),
    ),
    bundle && element('p', {}, bundle.metadata.description),
    bundle &&
      element(
        'code',
        { className: 'muted digest', title: 'Content digest' },
        `sha256:${bundle.manifest.integrity.digest}`,
      ),
    refusal &&
      element(
        'p',
        {},
        refusal.report ? 'It cannot be packed or installed until its errors are mended.' : refusal.message,
      ),
  );
  return [
    element('section', { className: 'summary' }, about, element('div', { className: 'row' }, ...actions)),
    sourceView(skill),
    ...skill.tools.map((tool) => toolView(tool, refusal ? undefined : skill.callTool)),
  ];
}

function toneOf({ ok, issues }: Preview['report']): string {
  if (!ok) return 'error';
  return issues.some(({ severity }) => severity === 'warning') ? 'warning' : 'ok';
}

export function verdictOf({ report }: Preview): string {
  const count = (severity: string) => report.issues.filter((issue) => issue.severity === severity).length;
  const counts = ['error', 'warning'].filter(count).map((severity) => counted(count(severity), severity));
  return counts.join(', ') || 'No errors';
}
