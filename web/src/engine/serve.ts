// Answers requests with a WebAssembly module. It runs in a Worker, so that a long check never blocks the page.

import { messageOf } from '../errors.js';
import { ENGINE_KEPT_BYTES } from '../limits.js';
import type { Exchange } from './generated/verifier.js';
import type { Files, Positions, Reply, Request } from './protocol.js';

/** Downloads and starts the module, unless it is running. */
type Load = () => Promise<{ memory: WebAssembly.Memory }>;

export function serve(load: Load, ModuleExchange: new () => Exchange): void {
  self.addEventListener('message', async ({ data }: MessageEvent<Request>) => {
    self.postMessage('started');
    const reply = await answer(data, load, ModuleExchange);
    self.postMessage(reply, { transfer: 'buffers' in reply ? reply.buffers.map((bytes) => bytes.buffer) : [] });
  });
}

async function answer(request: Request, load: Load, ModuleExchange: new () => Exchange): Promise<Reply> {
  let stage = 'The engine could not be loaded';
  try {
    const { memory } = await load();
    const exchange = new ModuleExchange();

    stage = 'A file could not be read';
    const sent = 'source' in request ? { ...request, source: await put(request.source, exchange) } : request;

    stage = 'The engine stopped on this input, which may be too large or too deeply nested for a browser';
    const result = JSON.parse(exchange.run(JSON.stringify(sent)));
    const buffers = Array.from({ length: exchange.count() }, (_, position) => exchange.take(position));
    exchange.free();
    return { ...result, buffers, isSpent: memory.buffer.byteLength > ENGINE_KEPT_BYTES };
  } catch (error) {
    // An instance stays broken after a trap or a stack overflow.
    const code = error instanceof DOMException ? 'storage-failed' : 'engine-failed';
    return { failure: { code, message: `${stage} (${messageOf(error)}).` }, isSpent: true };
  }
}

async function put(source: Files, exchange: Exchange) {
  const files: Positions = [];
  for (const [path, content] of source.files) {
    files.push([path, exchange.put(new Uint8Array(await content.arrayBuffer()))]);
  }
  return { ...source, files };
}
