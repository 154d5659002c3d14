// What Node runs for `run`, `test` and `serve`. skill-lint links it with the browser's own session and context.

import { messageOf } from '../src/errors.js';
import type { RunningTool, startTool } from '../src/sandbox/guest/tool.js';
import { converse, type OpenSandbox } from '../src/sandbox/session.js';
import type { CallOptions } from '../src/types.js';
import { ask, type CallRequest, type Ended, receive, send } from './channel.js';
import { isFromClosedRealm, Realm } from './realm.js';

const vm: typeof import('node:vm') = require('node:vm');

const ADDRESS = 'skill:///tool.js';

export interface Setup {
  /** The linked `guest/tool.ts`, as an expression. */
  guest: string;
  workerGlobals: string[];
}

let running: RunningTool | undefined;

export async function main(setup: Setup): Promise<void> {
  // The variables that were needed to start Node are none of a tool's business. Node keeps reading `TZ`.
  for (const name of Object.keys(process.env)) if (name !== 'TZ') delete process.env[name];
  process.on('uncaughtException', (error) => {
    if (!isFromClosedRealm(error)) running?.fail(error);
  });
  process.on('unhandledRejection', (reason, promise) => running?.rejected(promise, reason));
  process.on('rejectionHandled', (promise) => running?.handled(promise));

  const guest = new vm.Script(setup.guest);
  send({ kind: 'ready' });

  let realm: Realm | undefined;
  let start!: typeof startTool;
  for (let calls = 0; ; calls++) {
    // What the last call left undone must be told now, and not while the next one runs.
    if (realm) await new Promise(setImmediate);

    // Making a realm takes longer than most calls, so one that a call left as it found it serves again.
    const isReusable = realm?.isUntouched();
    const request = receive<CallRequest>();

    if (!realm || !isReusable) {
      realm?.close();
      realm = new Realm(setup.workerGlobals, request.allowOrigins);
      start = (await realm.evaluate(guest)).startTool;
      // Most processes make only one call.
      if (calls > 0) realm.noteState();
    }

    try {
      send({ kind: 'result', result: await call(request, opener(request, realm, start)) });
    } catch (error) {
      send({ kind: 'failed', message: messageOf(error) });
    }
  }
}

async function call({ skill, tool, hasFetchData }: CallRequest, open: OpenSandbox): Promise<Ended> {
  const options: CallOptions = {
    // skill-lint keeps the time, since only it can stop a loop.
    timeoutMs: Infinity,
    confirm: (message) => ask({ kind: 'confirm', message }),
    ...(hasFetchData && { fetchData: (source: string) => ask({ kind: 'fetchData', source }) }),
  };
  const { artifacts, ...result } = await converse({ skill, tool, readFile }, options, open);

  const encoded = artifacts.map((artifact) => ({ ...artifact, data: Buffer.from(artifact.data).toString('base64') }));
  return { ...result, artifacts: encoded };
}

async function readFile(path: string): Promise<Blob | undefined> {
  const base64 = ask<string | null>({ kind: 'read', path });
  return base64 === null ? undefined : new Blob([Buffer.from(base64, 'base64')]);
}

/** Messages are copied and come later, as through the port of a Worker. */
function opener({ code, input, hasFetchData }: CallRequest, realm: Realm, start: typeof startTool): OpenSandbox {
  return (receiveFromTool) => {
    const tool = start(
      { code, input: realm.parseJson(input), hasFetchData, documentSurface: false },
      {
        send(message) {
          const copy = message.kind === 'request' ? structuredClone(message) : message;
          queueMicrotask(() => receiveFromTool(copy));
        },
        address: ADDRESS,
        load: () => realm.importModule(code, ADDRESS),
      },
    );
    running = tool;

    return {
      send(reply) {
        const isBytes = 'value' in reply && reply.value instanceof Uint8Array;
        setImmediate(() => running === tool && tool.receive(isBytes ? reply : realm.adopt(reply)));
      },
      close: () => (running = undefined),
    };
  };
}
