// Each real host loads every row of the matrix, and must show its model what `check` says that it will.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { folderWith } from '../interop/support.mjs';
import { HOSTS, runHost } from './hosts.js';
import { findings } from './linter.js';
import { writeRows } from './rows.js';
import { recordingModel } from './stand-in-model.js';

const ABSENT = /will not load|may not load|will hide|only as a page|load only a folder/;
const DAMAGED = /will discard every header field|will use the body's first line|will cut the value/;

for (const [id, host] of Object.entries(HOSTS)) {
  test(`${id} agrees with rules/hosts/${id}.toml`, async (context) => {
    const home = folderWith({});
    const project = join(home, 'project');
    const skills = join(project, host.skills);
    const rows = writeRows(skills, join(project, 'store'));

    const model = await recordingModel();
    context.after(model.close);
    const { output } = await runHost(id, { home, url: model.url });
    const shown = model.requests.join();
    assert.ok(shown.includes(rows[0].name), `The host listed not even a plain skill:\n${output}`);

    const all = findings(skills, ['--target', id]);
    const differences = [];
    for (const row of rows) {
      const own = all.filter(({ path }) => join(skills, path) === row.path);
      const [ours, real] = [predicted(row, own, host), observed(row, shown, host)];
      if (ours !== real) {
        differences.push(`${row.title}: the data says ${ours}, but it is ${real}`);
      }
    }
    assert.deepEqual(differences, []);
  });
}

function predicted(row, own, host) {
  const serious = own.filter(({ severity, code }) => severity !== 'info' || code === 'skill-location');
  const says = (pattern) => serious.some(({ message }) => pattern.test(message));

  const isHidden = row.isManual && !serious.some(({ code }) => code === 'ignored-key');
  if (says(ABSENT) || isHidden) {
    return 'absent';
  }
  return says(DAMAGED) && !host.listsOnlyNames ? 'damaged' : 'whole';
}

function observed(row, shown, host) {
  if (!shown.includes(row.name)) {
    return 'absent';
  }
  const isDamaged = shown.includes(row.body) || (row.hasDescription && !shown.includes(row.tail));
  return isDamaged && !host.listsOnlyNames ? 'damaged' : 'whole';
}
