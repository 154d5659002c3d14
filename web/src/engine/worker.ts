// The Worker that holds the WebAssembly, so that a long check never blocks the page.

import { messageOf } from '../errors.js';
import { ENGINE_KEPT_BYTES } from '../limits.js';
import load, { Exchange } from './generated/bindings.js';
import type { Files, Reply, Request } from './protocol.js';

self.addEventListener('message', async ({ data }: MessageEvent<Request>) => {
  const reply = await answer(data);
  self.postMessage(reply, { transfer: 'buffers' in reply ? reply.buffers.map((bytes) => bytes.buffer) : [] });
});

async function answer(request: Request): Promise<Reply> {
  let stage = 'The engine could not be loaded';
  try {
    const { memory } = await load({ module_or_path: new URL('./generated/engine.wasm', import.meta.url) });
    const exchange = new Exchange();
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
  const files: [string, number][] = [];
  for (const [path, content] of source.files) {
    files.push([path, exchange.put(new Uint8Array(await content.arrayBuffer()))]);
  }
  return { ...source, files };
}
