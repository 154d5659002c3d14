// Runs beside the tool, in a browser's Worker or in Node: gives it a context whose every member asks the other side.

import type { Call, FromScript, Method, ToScript } from '../messages.js';
import { placesIn } from './places.js';

/** A tool may start several requests, and await the one that failed only after the others. */
const GRACE_MS = 1000;

export interface Platform {
  send(message: FromScript): void;
  /** What stack traces call the tool's module. */
  address: string;
  load(): Promise<{ run(input: unknown, context: object): unknown }>;
}

export interface RunningTool {
  receive(reply: ToScript): void;
  /** Ends the call with an error that nothing caught, as from a timer. */
  fail(thrown: unknown): void;
  /** Ends the call with a rejection that nothing awaits, unless the tool soon takes care of it or ends. */
  rejected(promise: Promise<unknown>, reason: unknown): void;
  handled(promise: Promise<unknown>): void;
}

export function startTool(call: Call, { send, address, load }: Platform): RunningTool {
  const waiting = new Map<number, (reply: ToScript) => void>();
  const unhandled = new WeakSet<Promise<unknown>>();
  let nextId = 0;

  function member(method: Method) {
    return async (...args: unknown[]) => {
      const id = nextId++;
      const reply = await new Promise<ToScript>((resolve) => {
        waiting.set(id, resolve);
        send({ kind: 'request', id, method, args });
      });
      if ('error' in reply) throw new Error(reply.error);
      return reply.value;
    };
  }

  const context = Object.freeze({
    readReference: member('readReference'),
    readAsset: member('readAsset'),
    readAssetBinary: member('readAssetBinary'),
    writeArtifact: member('writeArtifact'),
    confirm: member('confirm'),
    ...(call.hasFetchData && { fetchData: member('fetchData') }),
    documentSurface: call.documentSurface,
  });

  async function run() {
    const tool = await load();
    send({ kind: 'returned', json: JSON.stringify(await tool.run(call.input, context)) ?? 'null' });
  }

  function fail(thrown: unknown) {
    send({ kind: 'threw', message: describe(thrown, address, call.code) });
  }

  function failUnlessHandled(promise: Promise<unknown>, reason: unknown) {
    setTimeout(() => {
      // While the tool waits for its context, it is not stuck.
      if (waiting.size > 0) failUnlessHandled(promise, reason);
      else if (unhandled.has(promise)) fail(reason);
    }, GRACE_MS);
  }

  send({ kind: 'started' });
  run().catch(fail);

  return {
    receive(reply) {
      waiting.get(reply.id)?.(reply);
      waiting.delete(reply.id);
    },
    fail,
    rejected(promise, reason) {
      unhandled.add(promise);
      failUnlessHandled(promise, reason);
    },
    handled: (promise) => unhandled.delete(promise),
  };
}

function describe(thrown: unknown, address: string, code: string): string {
  try {
    const text = String(thrown) === '[object Object]' ? JSON.stringify(thrown) : String(thrown);
    const places = thrown instanceof Error ? placesIn(String(thrown.stack), address, code) : [];
    return [text, ...places].join('\n    at ');
  } catch {
    return 'The script threw a value that has no text.';
  }
}
