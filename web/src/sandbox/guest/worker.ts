// Runs in the sandbox's Worker: waits for one call on the page's port, and connects the tool to that port.

import type { Call, ToScript } from '../messages.js';
import { startTool } from './tool.js';

addEventListener(
  'message',
  ({ ports: [port] }: MessageEvent) => {
    port?.addEventListener('message', ({ data }: MessageEvent<Call>) => serve(data, port), { once: true });
    port?.start();
  },
  { once: true },
);

function serve(call: Call, port: MessagePort): void {
  const address = URL.createObjectURL(new Blob([call.code], { type: 'text/javascript' }));
  const tool = startTool(call, {
    send: (message) => port.postMessage(message),
    address,
    load: () => import(address),
  });

  port.addEventListener('message', ({ data: reply }: MessageEvent<ToScript>) => tool.receive(reply));
  // A throw in a timer would otherwise leave the call waiting for its time limit.
  addEventListener('error', (event) => tool.fail(event.error ?? event.message));
  addEventListener('unhandledrejection', ({ promise, reason }) => tool.rejected(promise, reason));
  addEventListener('rejectionhandled', ({ promise }) => tool.handled(promise));
}
