// Runs in the sandbox's Worker: connects the tool to the page's port.

import type { Start, ToScript } from '../messages.js';
import { startTool } from './tool.js';

addEventListener(
  'message',
  ({ data: start, ports: [port] }: MessageEvent<Start>) => {
    if (!port) return;
    const address = URL.createObjectURL(new Blob([start.code], { type: 'text/javascript' }));
    const tool = startTool(start, {
      send: (message) => port.postMessage(message),
      address,
      load: () => import(address),
    });

    port.addEventListener('message', ({ data: reply }: MessageEvent<ToScript>) => tool.receive(reply));
    port.start();
    // A throw in a timer would otherwise leave the call waiting for its time limit.
    addEventListener('error', (event) => tool.fail(event.error ?? event.message));
    addEventListener('unhandledrejection', ({ promise, reason }) => tool.rejected(promise, reason));
    addEventListener('rejectionhandled', ({ promise }) => tool.handled(promise));
  },
  { once: true },
);
