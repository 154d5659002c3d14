// The only way in which this package and the playground make elements. Strings become text nodes, so no text of a skill is ever markup.

export type Child = Node | string | false | undefined;

type Properties<Tag extends keyof HTMLElementTagNameMap> = Partial<
  Omit<HTMLElementTagNameMap[Tag], 'innerHTML' | 'outerHTML' | 'style'>
>;

/** Controls, and characters that hide or reorder text. */
const UNSEEN = /[^\P{Cc}\t\n\r]|[^\P{Cf}\u200c\u200d]/gu;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<Tag> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

export function fill(parent: Element, ...children: Child[]): void {
  const present = children.filter((child) => child !== false && child !== undefined);
  parent.replaceChildren(...present.map((child) => (typeof child === 'string' ? visible(child) : child)));
}

export function button(
  properties: Properties<'button'>,
  press: () => unknown,
  ...children: Child[]
): HTMLButtonElement {
  const made = element('button', { type: 'button', ...properties }, ...children);
  made.addEventListener('click', press);
  return made;
}

/** The second click of a double click may land on whatever the first has moved under the pointer. */
export function onceButton(
  properties: Properties<'button'>,
  press: () => unknown,
  ...children: Child[]
): HTMLButtonElement {
  const made = element('button', { type: 'button', ...properties }, ...children);
  made.addEventListener('click', ({ detail: clicks }) => clicks > 1 || press());
  return made;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** As bytes to save, never as a page of this origin. */
export function save(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function visible(text: string): string {
  return text.replaceAll(
    UNSEEN,
    (unseen) => `‹U+${unseen.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}›`,
  );
}
