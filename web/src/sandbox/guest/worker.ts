// Runs in the sandbox's Worker: loads the tool's module and gives it a context whose every member asks the page.

import type { FromScript, Method, Start, ToScript } from '../messages.js';

function describe(thrown: unknown): string {
  try {
    return String(thrown) === '[object Object]' ? JSON.stringify(thrown) : String(thrown);
  } catch {
    return 'The script threw a value that has no text.';
  }
}

addEventListener(
  'message',
  async ({ data: start, ports: [port] }: MessageEvent<Start>) => {
    if (!port) return;
    const send = (message: FromScript) => port.postMessage(message);
    const fail = (error: unknown) => send({ kind: 'threw', message: describe(error) });
    const waiting = new Map<number, (reply: ToScript) => void>();
    let nextId = 0;
    const member =
      (method: Method) =>
      (...args: unknown[]) =>
        new Promise((resolve, reject) => {
          const id = nextId++;
          send({ kind: 'request', id, method, args });
          waiting.set(id, (reply) => ('error' in reply ? reject(new Error(reply.error)) : resolve(reply.value)));
        });
    port.addEventListener('message', ({ data: reply }: MessageEvent<ToScript>) => {
      waiting.get(reply.id)?.(reply);
      waiting.delete(reply.id);
    });
    port.start();
    // A throw in a timer would otherwise leave the call waiting for its time limit.
    addEventListener('error', (event) => fail(event.error ?? event.message));

    const context = Object.freeze({
      readReference: member('readReference'),
      readAsset: member('readAsset'),
      readAssetBinary: member('readAssetBinary'),
      writeArtifact: member('writeArtifact'),
      confirm: member('confirm'),
      ...(start.hasFetchData && { fetchData: member('fetchData') }),
      documentSurface: start.documentSurface,
    });
    send({ kind: 'started' });
    try {
      const tool = await import(URL.createObjectURL(new Blob([start.code], { type: 'text/javascript' })));
      send({ kind: 'returned', json: JSON.stringify(await tool.run(start.input, context)) ?? 'null' });
    } catch (error) {
      fail(error);
    }
  },
  { once: true },
);
