// The head of a skill: its name, its verdict and its actions.

import { type Child, counted, element } from './dom.js';
import type { Examined } from './examine.js';

export function summaryView(skill: Examined, actions: Child[]): Child[] {
  const { name, bundle, report, refusal } = skill;
  const version = bundle?.manifest.version;
  const about = element(
    'div',
    {},
    element(
      'div',
      { className: 'row' },
      element('h2', { tabIndex: -1 }, name),
      version !== undefined && element('span', { className: 'muted' }, version),
      element('span', { className: `badge ${toneOf(skill)}` }, verdictOf(skill)),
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
  return [about, element('div', { className: 'row' }, ...actions)];
}

function toneOf({ findings }: Examined): string {
  return findings.find(({ severity }) => severity !== 'info')?.severity ?? 'ok';
}

/** That of `check`. What only packing finds is counted apart. */
export function verdictOf({ findings }: Examined): string {
  const serious = findings.filter(({ severity }) => severity !== 'info');
  const count = (severity: string) => serious.filter((each) => each.severity === severity && !each.isOfPacking).length;
  const ofPacking = serious.filter(({ isOfPacking }) => isOfPacking).length;

  const verdict =
    ['error', 'warning']
      .filter(count)
      .map((severity) => counted(count(severity), severity))
      .join(', ') || 'No errors';
  return ofPacking > 0 ? `${verdict}; ${counted(ofPacking, 'finding')} when packed` : verdict;
}
