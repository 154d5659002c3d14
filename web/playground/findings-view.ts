// The list of findings, each with its place, its fix and its rule's page.

import { button, byId, type Child, element, fill, onceButton } from './dom.js';
import type { Finding } from './examine.js';

const MOST_FINDINGS = 200;
const RULE_PAGES = import.meta.glob<string>('../../rules/*.md', { query: '?raw', import: 'default' });

export interface FindingActions {
  reveal(finding: Finding): unknown;
  /** Absent where the files cannot be edited. */
  fix: ((finding: Finding) => unknown) | undefined;
}

export function findingsView(findings: Finding[], actions: FindingActions): Child[] {
  const unshown = findings.length - MOST_FINDINGS;
  return [
    element('h3', {}, findings.length > 0 ? 'Findings' : 'No findings'),
    element(
      'ul',
      { className: 'findings' },
      ...findings.slice(0, MOST_FINDINGS).map((finding) => findingView(finding, actions)),
    ),
    unshown > 0 && element('p', { className: 'muted' }, `And ${unshown} more.`),
  ];
}

function findingView(finding: Finding, { reveal, fix }: FindingActions): HTMLElement {
  const { severity, code, file, line, column, message, help } = finding;
  const head = element(
    'span',
    { className: 'head' },
    element('b', {}, severity),
    ruleLink(code),
    finding.isOfPacking && element('span', { className: 'badge' }, 'only when packed'),
    button(
      { className: 'quiet' },
      () => reveal(finding),
      [file || 'the skill', line, column].filter(Boolean).join(':'),
    ),
  );
  const fixLabel = finding.fix && `${finding.fix.safe ? 'Fix' : 'Guessed fix'}: ${finding.fix.title}`;

  return element(
    'li',
    { className: severity },
    head,
    element('span', {}, ...withCode(message)),
    help !== undefined && element('span', { className: 'muted' }, ...withCode(help)),
    fix && fixLabel && onceButton({}, () => fix(finding), ...withCode(fixLabel)),
  );
}

function ruleLink(code: string): HTMLElement {
  const link = element('a', { href: `#${code}` }, element('code', {}, code));
  link.addEventListener('click', async (event) => {
    event.preventDefault();
    fill(byId('rule-text'), await RULE_PAGES[`../../rules/${code}.md`]?.());
    byId<HTMLDialogElement>('rule').showModal();
    byId('rule').scrollTop = 0;
  });
  return link;
}

/** Messages quote names in backticks. */
function withCode(message: string): Child[] {
  return message.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 1 ? element('code', {}, piece) : piece));
}
