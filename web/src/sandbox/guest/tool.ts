// Runs beside the tool, in a browser's Worker or in Node: gives it a context whose every member asks the other side.

import type { Call, FromScript, Method, ToScript } from '../messages.js';
import { placesIn } from './places.js';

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
}

export function startTool(call: Call, { send, address, load }: Platform): RunningTool {
  const waiting = new Map<number, (reply: ToScript) => void>();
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

  send({ kind: 'started' });
  run().catch(fail);

  return {
    receive(reply) {
      waiting.get(reply.id)?.(reply);
      waiting.delete(reply.id);
    },
    fail,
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
