// A skill with the findings of `check`, and apart from those, the ones that only packing has.

import { type Issue, type Preview, preview, type Source, validate } from 'skill-lint-web';

const BY_SEVERITY = ['error', 'warning', 'info'];

export interface Finding extends Issue {
  /** Its path inside the skill. */
  file: string;
  isOfPacking: boolean;
}

export interface Examined extends Preview {
  name: string;
  /** Errors first. */
  findings: Finding[];
}

export async function examine(source: Exclude<Source, string>, folder?: string): Promise<Examined> {
  const options = folder === undefined ? {} : { folder };
  const [skill, checked] = await Promise.all([preview(source, options), validate(source, options)]);

  const ofCheck = new Set(checked.issues.map(keyOf));
  const issues = [...checked.issues, ...skill.report.issues.filter((issue) => !ofCheck.has(keyOf(issue)))];
  const findings = issues.map((issue) => ({
    ...issue,
    file: issue.path.startsWith(`${skill.root}/`) ? issue.path.slice(skill.root.length + 1) : issue.path,
    isOfPacking: !ofCheck.has(keyOf(issue)),
  }));

  return {
    ...skill,
    name: skill.report.skills[0]?.name.replace(/^\.?$/, 'The skill') ?? skill.root,
    findings: findings.toSorted(
      (first, second) => BY_SEVERITY.indexOf(first.severity) - BY_SEVERITY.indexOf(second.severity),
    ),
  };
}

/** With other files in place of those that `original` was opened with, under the same ignore files. */
export function examineEdited(original: Examined, edited: Map<string, Blob>): Promise<Examined> {
  const [name = '', ...steps] = original.root.split('/');
  if (steps.length === 0) return examine({ name: folderNameOf(original), files: Object.fromEntries(edited) });

  const folder = steps.join('/');
  const inFolder = Array.from(edited, ([path, content]) => [`${folder}/${path}`, content]);
  return examine({ name, files: Object.fromEntries([...original.ignoreFiles, ...inFolder]) }, folder);
}

/** A lone `SKILL.md` has no folder, and an archive goes by its skill's name. */
function folderNameOf({ root, name }: Examined): string {
  if (root === '.') return '';
  return /\.(?:zip|skill|t?gz)$/i.test(root) ? name : root;
}

function keyOf({ code, path, line, column, message }: Issue): string {
  return JSON.stringify([code, path, line, column, message]);
}
