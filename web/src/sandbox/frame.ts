// The wall around a script: a frame without an origin, so without storage, under a policy that allows no request.

import { SkillError } from '../errors.js';
import { FRAME_SCRIPT, FRAME_SCRIPT_HASH, WORKER_SCRIPT } from './guest-code.js';
import type { Call } from './messages.js';

/** Removing the frame ends its Worker, and any that the script started. `allowOrigins` must have been checked. */
export function openFrame(call: Call, port: MessagePort, allowOrigins: string[]): HTMLElement {
  if (typeof document === 'undefined') throw new SkillError('unsupported', 'Tools can be called only from a page.');
  const policy = [
    "default-src 'none'",
    // A script can already make a module from a string, so refusing `eval` would only break libraries.
    `script-src '${FRAME_SCRIPT_HASH}' blob: 'unsafe-eval'`,
    'worker-src blob: data:',
    `connect-src ${allowOrigins.join(' ') || "'none'"}`,
  ].join('; ');
  const frame = document.createElement('iframe');
  frame.sandbox.add('allow-scripts');
  frame.style.display = 'none';
  frame.srcdoc = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}"><script>${FRAME_SCRIPT}</script>`;
  // A frame without an origin can be addressed only as `*`.
  const begin = () => frame.contentWindow?.postMessage({ ...call, workerScript: WORKER_SCRIPT }, '*', [port]);
  frame.addEventListener('load', begin, { once: true });
  document.documentElement.append(frame);
  return frame;
}
