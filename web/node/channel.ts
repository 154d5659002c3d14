// Lines of JSON to and from skill-lint. `src/running/protocol.rs` is the other side.
//
// It blocks, since Node's streams take longer to load than most tools take to run.

import type { Artifact, ToolResult } from '../src/types.js';

const { readSync, writeSync }: typeof import('node:fs') = require('node:fs');

const NEWLINE = 10;
/** `JSON.stringify` spells only a lone surrogate as `\ud…`, and Rust refuses that. */
const ESCAPE = /\\ud[0-9a-f]{3}|\\./g;
const CHUNK_BYTES = 64 * 1024;

export interface CallRequest {
  skill: string;
  tool: string;
  code: string;
  /** As JSON. */
  input: string;
  hasFetchData: boolean;
  allowOrigins: string[];
}

export type Question =
  { kind: 'read'; path: string } | { kind: 'confirm'; message: string } | { kind: 'fetchData'; source: string };

export interface Ended extends Omit<ToolResult, 'artifacts'> {
  /** Their data is in base64. */
  artifacts: (Artifact & { data: string })[];
}

export type Report =
  | { kind: 'ready' }
  | { kind: 'log'; text: string }
  | { kind: 'result'; result: Ended }
  | { kind: 'failed'; message: string };

export function send(message: Report | Question): void {
  const json = JSON.stringify(message).replaceAll(ESCAPE, (escape) => (escape.startsWith('\\ud') ? '\ufffd' : escape));
  const bytes = Buffer.from(`${json}\n`);
  for (let written = 0; written < bytes.length;) written += writeSync(1, bytes, written);
}

/** skill-lint sends a line only when one is awaited, so a read never ends in the middle of the next. */
export function receive<Message>(): Message {
  const chunks: Buffer[] = [];
  do {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = readSync(0, chunk);
    if (length === 0) process.exit();
    chunks.push(chunk.subarray(0, length));
  } while (chunks.at(-1)?.at(-1) !== NEWLINE);
  return JSON.parse(Buffer.concat(chunks).toString());
}

export function ask<Value>(question: Question): Value {
  send(question);
  const answer = receive<{ value: Value } | { error: string }>();
  if ('error' in answer) throw new Error(answer.error);
  return answer.value;
}
