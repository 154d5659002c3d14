// Does what a user would in a workspace with the meeting-notes fixture, and writes down each step that worked.
import { renameSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { type CodeAction, commands, type Diagnostic, languages, Range, Uri, window, workspace } from 'vscode';

type Sight<T> = T | undefined | false;

export async function activate(): Promise<void> {
  const steps: string[] = [];
  await drive(steps).catch((error) => steps.push(String(error)));
  const result = process.env.DRIVER_RESULT ?? '';
  writeFileSync(`${result}.part`, JSON.stringify(steps));
  renameSync(`${result}.part`, result);
}

async function drive(steps: string[]): Promise<void> {
  const root = workspace.workspaceFolders?.[0]?.uri ?? Uri.file('/');
  const file = Uri.joinPath(root, 'meeting-notes/SKILL.md');
  const finding = (code: string): Diagnostic | undefined =>
    languages
      .getDiagnostics(file)
      .find((found) => (typeof found.code === 'object' ? found.code.value : found.code) === code);
  const until = async <T>(step: string, look: () => Sight<T> | Promise<Sight<T>>): Promise<T> => {
    for (let tries = 0; tries < 600; tries++) {
      const seen = await look();
      if (seen) {
        steps.push(step);
        return seen;
      }
      await setTimeout(50);
    }
    throw new Error(`timed out before: ${step}`);
  };

  const editor = await window.showTextDocument(file);
  const faulty = editor.document.getText();
  const { range } = await until('shown', () => finding('invalid-yaml'));
  // VS Code cancels the request if another extension adds its own actions meanwhile, as Markdown's does at the start.
  const fix = await until('fix offered', async () => {
    const command = 'vscode.executeCodeActionProvider';
    const actions = await commands.executeCommand<CodeAction[]>(command, file, range, 'quickfix', 9);
    return actions.find(({ title }) => title === 'Quote the value')?.edit;
  });
  await workspace.applyEdit(fix);
  await until('cleared by its fix', () => !finding('invalid-yaml') && finding('missing-file'));

  await editor.edit((edit) => edit.replace(new Range(0, 0, editor.document.lineCount, 0), `${faulty}\nMore.\n`));
  await until('back on unsaved text', () => finding('invalid-yaml'));
  await commands.executeCommand('workbench.action.files.save');
  await until('cleared on saving', () => !finding('invalid-yaml') && !editor.document.isDirty);

  const setPath = (path: string) => workspace.getConfiguration().update('skill-lint.path', path, false);
  await setPath('tools/absent');
  await until('stopped by a wrong path', () => !finding('missing-file'));
  await setPath('tools/linter');
  await until('started by a relative path', () => finding('missing-file'));

  writeFileSync(Uri.joinPath(root, 'meeting-notes/references/layouts.md').fsPath, '# Layouts\n');
  await until('cleared by a new file', () => !finding('missing-file'));
}
