// Runs in the sandboxed frame. It only starts the Worker, which has no origin either, and inherits the frame's policy.

import type { Start } from '../messages.js';

addEventListener('message', ({ source, data, ports }: MessageEvent<Start>) => {
  if (source !== parent) return;
  // From a blob it would be no secure context, and lack `crypto.subtle` and `crypto.randomUUID`.
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(data.workerScript)}`);
  worker.postMessage(data, [...ports]);
});
