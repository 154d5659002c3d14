// The rows of the loading matrix in docs/targets.md, each as a skill that one run of a host can tell from the others.

import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const fenced = (header, { body }) => `---\n${header}\n---\n${body}\n`;
const usualHeader = ({ name, tail }) => `name: ${name}\ndescription: Sorts ${tail}`;
const usual = (words) => fenced(usualHeader(words), words);

const file = (content) => (words) => ({ content: content(words) });
const header = (lines) => file((words) => fenced(lines(words), words));
const description = (value) => header((words) => `name: ${words.name}\ndescription: ${value(words.tail)}`);
const key = (lines) => header((words) => `${usualHeader(words)}\n${lines}`);
const withoutDescription = (row) => (words) => ({ ...row(words), hasDescription: false });

function named(spell) {
  return (words) => {
    const name = spell(words.name);
    return { folder: name, content: usual({ ...words, name }) };
  };
}

/** Each row gets the words that mark it: a name, the last word of its description, and its body. */
const ROWS = {
  'a plain skill': file(usual),
  CRLF: file((words) => usual(words).replaceAll('\n', '\r\n')),
  'folded text': description((tail) => `>\n  Sorts\n  ${tail}`),
  'wrapped text': description((tail) => `Sorts\n  ${tail}`),
  'an empty body': file((words) => usual({ ...words, body: '' })),
  'a byte order mark': file((words) => `\uFEFF${usual(words)}`),
  'invalid UTF-8': file((words) => Buffer.from(`${usual(words)}caf\xE9\n`, 'latin1')),
  'UTF-16': file((words) => Buffer.from(`\uFEFF${usual(words)}`, 'utf16le')),
  'no header': file(({ body }) => `${body}\n`),
  'an unclosed header': file((words) => `---\n${usualHeader(words)}\n\n${words.body}\n`),
  'a blank line first': file((words) => `\n${usual(words)}`),
  'a space after each fence': file((words) => usual(words).replaceAll('---\n', '--- \n')),
  'an unquoted colon': description((tail) => `Sorts by: ${tail}`),
  'a colon on a wrapped line': description((tail) => `Sorts\n  by: ${tail}`),
  'text after quotes': description((tail) => `"Sorts" the ${tail}`),
  'an unknown escape': description((tail) => `"Sorts \\d ${tail}"`),
  'a backtick first': description((tail) => `\`sort\` the ${tail}`),
  'an asterisk first': description((tail) => `*Sorts* the ${tail}`),
  'an unquoted #': description((tail) => `Sorts bin #4 ${tail}`),
  'dashes in a plain value': description((tail) => `Sorts --- ${tail}`),
  'dashes in a quoted value': description((tail) => `"${tail} --- rocks"`),
  'a duplicate key': description((tail) => `First\ndescription: Sorts ${tail}`),
  'tab indentation': key('metadata:\n\towner: geology'),
  'other invalid YAML': key('metadata:\n  owner: geology\n - stray'),
  'no name': header(({ tail }) => `description: Sorts ${tail}`),
  'no description': withoutDescription(header(({ name }) => `name: ${name}`)),
  'an empty description': withoutDescription(description(() => '""')),
  'a list as the description': description((tail) => `[${tail}]`),
  'a number as the description': withoutDescription(description(() => '123')),
  'a description of 1025 characters': description((tail) => `${tail} `.padEnd(1025, 'a')),
  '600 emoji': description((tail) => `${tail} ${'🙂'.repeat(600)}`),
  'a name unlike the folder': (words) => ({ folder: `${words.name}-other`, content: usual(words) }),
  'a capital in the name': named((name) => `Big-${name}`),
  'an underscore in the name': named((name) => `big_${name}`),
  'two hyphens in the name': named((name) => `big--${name}`),
  'a space in the name': named((name) => `big ${name}`),
  'a colon in the name': named((name) => `big:${name}`),
  'a symbol in the name': named((name) => `big+${name}`),
  'a name that is not ASCII': named((name) => `岩石-${name}`),
  'a name of 65 characters': named((name) => `${name}-`.padEnd(65, 'a')),
  'an unknown key': key('flavour: salty'),
  'metadata as text': key('metadata: text'),
  'allowed-tools as a list': key('allowed-tools: [Read, Grep]'),
  'a hint in brackets': key('argument-hint: [a]'),
  'two hints in brackets': key('argument-hint: [a] [b]'),
  'a quoted boolean': key('user-invocable: "yes"'),
  'a skill for manual use': (words) => ({ ...key('disable-model-invocation: true')(words), isManual: true }),
  '300 KB': file((words) => `${usual(words)}${'Sort them.\n'.repeat(28_000)}`),
  'skill.md': (words) => ({ fileName: 'skill.md', content: usual(words) }),
  'a folder that starts with a dot': (words) => ({ folder: `.${words.name}`, content: usual(words) }),
  'a skill in a subfolder': (words) => ({ folder: `group/${words.name}`, content: usual(words) }),
  'a skill in skills/skills': (words) => ({ folder: `skills/${words.name}`, content: usual(words) }),
  'a skill inside a skill': (words) => ({ folder: `outer/inner/${words.name}`, content: usual(words) }),
  'a loose file': (words) => ({ folder: '.', fileName: `${words.name}.md`, content: usual(words) }),
  'a linked folder': (words) => ({ link: 'folder', content: usual(words) }),
  'SKILL.md linked inside': (words) => ({ link: 'inside', content: usual(words) }),
  'SKILL.md linked to outside': (words) => ({ link: 'outside', content: usual(words) }),
};

/** Writes every row into the folder `skills`. What links lead to goes into `store`. */
export function writeRows(skills, store) {
  write(join(skills, 'outer/SKILL.md'), usual({ name: 'outer', tail: 'rocks', body: 'Sort them.' }));

  return Object.entries(ROWS).map(([title, row], index) => {
    const number = String(index).padStart(2, '0');
    const words = { name: `rock${number}`, tail: `tail${number}`, body: `Body${number}` };
    const { folder = words.name, fileName = 'SKILL.md', content, link, ...facts } = row(words);

    const path = join(skills, folder, fileName);
    if (link === 'folder') {
      write(join(store, folder, fileName), content);
      symlinkSync(join(store, folder), dirname(path));
    } else if (link) {
      const target = join(link === 'inside' ? dirname(path) : store, 'main.md');
      write(target, content);
      mkdirSync(dirname(path), { recursive: true });
      symlinkSync(target, path);
    } else {
      write(path, content);
    }
    return { title, path, hasDescription: true, ...facts, ...words };
  });
}

export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
