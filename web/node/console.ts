// A tool's `console`. What it logs goes to skill-lint, which shows it apart from the result.

import { send } from './channel.js';

const PRINTING = ['log', 'info', 'warn', 'error', 'debug', 'trace', 'dir', 'table'];

/** `silent` is V8's own console, which has every method and prints nothing. */
export function consoleFor(silent: object): object {
  return Object.assign(silent, Object.fromEntries(PRINTING.map((name) => [name, print])));
}

function print(...values: unknown[]): void {
  const { formatWithOptions }: typeof import('node:util') = require('node:util');
  // A custom inspection would be handed functions of Node's.
  send({ kind: 'log', text: formatWithOptions({ customInspect: false }, ...values) });
}
