// The default UIBridge: a modal dialog for each request, with no framework.

import type { Asking, UIBridge } from '../types.js';
import { button, type Child, element, onceButton } from './dom.js';
import { createForm } from './form/index.js';
import { resultView } from './results.js';
import { adoptStyle } from './style.js';

/** A click or a key that was meant for the last dialog must not agree to this one. */
const ARMING_MS = 400;

interface Dialog<Answer> {
  title: string;
  body: Child[];
  /** The labels of the two buttons. */
  accept: string;
  decline: string;
  /** `undefined` keeps the dialog open. */
  answer(): Answer | undefined | Promise<Answer | undefined>;
  isConsent?: boolean;
  onOpen?(): void;
}

let lastDialog: Promise<unknown> = Promise.resolve();

/** With `results`, the result of each tool is added to that element. */
export function createDialogBridge({ results }: { results?: Element } = {}): UIBridge {
  const question = { accept: 'Continue', decline: 'Cancel' };
  const consent = { answer: () => true, isConsent: true };

  return {
    ask({ question: text }, asking) {
      const input = element('input', { required: true });
      const body = [element('label', { className: 'field' }, text, input)];
      return show({ ...question, title: 'A question', body, answer: () => input.value }, asking);
    },

    select({ question: text, options }, asking) {
      const list = element('select', {}, ...options.map((option) => element('option', {}, option)));
      const body = [element('label', { className: 'field' }, text, list)];
      return show({ ...question, title: 'A question', body, answer: () => options[list.selectedIndex] }, asking);
    },

    pickFile({ question: text }, asking) {
      const input = element('input', { type: 'file', required: true });
      const body = [
        element('label', { className: 'field' }, text, input),
        element('p', {}, 'Its content goes to the model.'),
      ];
      return show({ ...question, title: 'A file is needed', body, answer: () => input.files?.[0] }, asking);
    },

    form({ tool, schema, values, violations }, asking) {
      const form = createForm(schema, values);
      const title = `The tool ${tool} needs more`;
      return show(
        { ...question, title, body: [form.node], answer: form.check, onOpen: () => form.mark(violations) },
        asking,
      );
    },

    // The title names the tool, so that its question cannot pose as the page's.
    async confirm({ tool, message }, asking) {
      const body = [element('p', {}, message)];
      return (
        (await show({ ...consent, title: `The tool ${tool} asks`, body, accept: 'Yes', decline: 'No' }, asking)) ===
        true
      );
    },

    async authorize({ action, detail }, asking) {
      const body = [element('pre', { tabIndex: 0 }, detail)];
      return (await show({ ...consent, title: action, body, accept: 'Allow', decline: 'Deny' }, asking)) === true;
    },

    show: (_tool, result) => results?.append(resultView(result)),
  };
}

/** One at a time. `undefined` if the user declines or stops, or if the request is withdrawn. */
function show<Answer>(dialog: Dialog<Answer>, asking: Asking): Promise<Answer | undefined> {
  const answer = lastDialog.then(() => (asking.signal.aborted ? undefined : showNow(dialog, asking)));
  lastDialog = answer.catch(() => undefined);
  return answer;
}

async function showNow<Answer>(dialog: Dialog<Answer>, { signal, stop }: Asking): Promise<Answer | undefined> {
  const { promise, resolve, reject } = Promise.withResolvers<Answer | undefined>();
  const decline = () => resolve(undefined);

  const accept = element('button', { className: 'primary', disabled: dialog.isConsent === true }, dialog.accept);
  accept.addEventListener('click', (event) => event.detail > 1 && event.preventDefault());
  const buttons = [
    button({}, stop, 'Stop'),
    onceButton({ autofocus: accept.disabled }, decline, dialog.decline),
    accept,
  ];

  const form = element(
    'form',
    {},
    element('h2', {}, dialog.title),
    ...dialog.body,
    element('div', { className: 'buttons' }, ...buttons),
  );
  // The browser's own check would stop at the first fault.
  form.noValidate = dialog.onOpen !== undefined;
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    Promise.resolve(dialog.answer()).then((answer) => answer === undefined || resolve(answer), reject);
  });

  const node = element('dialog', { className: 'webskill', ariaLabel: dialog.title }, form);
  node.addEventListener('close', decline);
  signal.addEventListener('abort', decline);
  adoptStyle();
  document.body.append(node);
  node.showModal();
  dialog.onOpen?.();
  setTimeout(() => (accept.disabled = false), ARMING_MS);

  try {
    return await promise;
  } finally {
    signal.removeEventListener('abort', decline);
    // Closing gives the focus back to where it was.
    node.close();
    node.remove();
  }
}
