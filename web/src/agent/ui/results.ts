// A tool's result: text, pictures, sound, files and tables. Nothing of it is ever markup.

import type { ContentPart, ToolResult } from '../../index.js';
import { isRecord } from '../../sandbox/content.js';
import { button, type Child, counted, element, save } from './dom.js';
import { adoptStyle } from './style.js';

/** In an `img`, an SVG runs no script and loads nothing. */
const PICTURE = /^image\/(?:png|jpeg|gif|webp|avif|svg\+xml)$/;
const SOUND = /^audio\/[\w.+-]+$/;
const MOST_ROWS = 200;
const MOST_COLUMNS = 20;
const DEEPEST_TABLE = 3;

export function resultView({ content, structuredContent, isError, artifacts }: ToolResult): HTMLElement {
  // The table says the same as a text part with its JSON.
  const parts = content.filter((part) => part.type !== 'text' || part.text !== JSON.stringify(structuredContent));
  const views: Child[] = parts.map((part) => partView(part, isError));

  if (structuredContent)
    views.push(element('div', { className: 'table', tabIndex: 0 }, dataView(structuredContent, 0)));
  views.push(
    ...artifacts.map(({ path, size, data }) => saveButton(`${path} (${counted(size, 'byte')})`, path, () => data)),
  );
  if (isError)
    views.unshift(
      element(
        'p',
        { className: 'failed' },
        views.length > 0 ? 'The tool failed.' : 'The tool failed, and did not say why.',
      ),
    );
  if (views.length === 0) views.push(element('p', {}, 'The tool returned nothing.'));

  adoptStyle();
  return element('div', { className: 'webskill webskill-result' }, ...views);
}

function partView(part: ContentPart, isError: boolean): HTMLElement {
  if (part.type === 'text') return element('pre', { className: isError ? 'failed' : '' }, part.text);
  if (part.type === 'resource_link') return linkView(part.name, part.uri);
  if (part.type !== 'resource') return bytesView(part.data, part.mimeType, part.type);

  const { uri, mimeType = '', text, blob = '' } = part.resource;
  const name = uri.split('/').at(-1) || 'file';
  if (text === undefined) return bytesView(blob, mimeType, name);
  return PICTURE.test(mimeType)
    ? picture(`${mimeType},${encodeURIComponent(text.toWellFormed())}`)
    : element('pre', {}, text);
}

function bytesView(base64: string, mimeType: string, name: string): HTMLElement {
  if (PICTURE.test(mimeType)) return picture(`${mimeType};base64,${base64}`);
  if (SOUND.test(mimeType)) return element('audio', { src: `data:${mimeType};base64,${base64}`, controls: true });
  return saveButton(name, name, () => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
}

function picture(data: string): HTMLElement {
  return element('img', { src: `data:${data}`, alt: 'A picture from the tool' });
}

function saveButton(label: string, name: string, content: () => BlobPart): HTMLElement {
  return button({ className: 'add' }, () => save(name, content()), `Save ${label}`);
}

/** The address is shown, so that the name cannot hide where the link leads. */
function linkView(name: string, uri: string): HTMLElement {
  const address = /^https?:\/\//.test(uri)
    ? element('a', { href: uri, target: '_blank', rel: 'noreferrer' }, uri)
    : uri;
  return element('p', {}, `${name}: `, address);
}

function dataView(value: unknown, depth: number): Child {
  if (typeof value === 'string') return value;
  if (typeof value !== 'object' || value === null || depth === DEEPEST_TABLE) return JSON.stringify(value) ?? '';

  const cell = (member: unknown) => element('td', {}, dataView(member, depth + 1));
  if (!Array.isArray(value)) {
    return table(Object.entries(value), ([key, member]) => [element('th', { scope: 'row' }, key), cell(member)]);
  }

  const columns = value.every(isRecord) ? [...new Set(value.flatMap(Object.keys))] : [];
  if (columns.length === 0 || columns.length > MOST_COLUMNS) return table(value, (item) => [cell(item)]);

  const view = table(value, (row) => columns.map((key) => cell(Object.hasOwn(row, key) ? row[key] : undefined)));
  view.prepend(element('tr', {}, ...columns.map((key) => element('th', { scope: 'col' }, key))));
  return view;
}

function table<Row>(rows: Row[], cellsOf: (row: Row) => HTMLElement[]): HTMLElement {
  const shown = rows.slice(0, MOST_ROWS).map((row) => element('tr', {}, ...cellsOf(row)));
  const note = rows.length === 0 ? 'Empty' : rows.length > MOST_ROWS && `${MOST_ROWS} of ${rows.length} rows`;
  return element('table', {}, note && element('caption', {}, note), ...shown);
}
