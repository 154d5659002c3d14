// The wall around a script: a frame without an origin, so without storage, under a policy that allows no request.

import { SkillError } from '../errors.js';
import { FRAME_SCRIPT, FRAME_SCRIPT_HASH, WORKER_SCRIPT } from './guest-code.js';
import type { Start } from './messages.js';

export interface Frame {
  element: HTMLElement;
  policy: string;
  /** Leads to the frame's Worker, which waits for one call. */
  port: MessagePort;
}

/** `allowOrigins` must have been checked. */
export function policyFor(allowOrigins: string[]): string {
  return [
    "default-src 'none'",
    // A script can already make a module from a string, so refusing `eval` would only break libraries.
    `script-src '${FRAME_SCRIPT_HASH}' blob: 'unsafe-eval'`,
    'worker-src blob: data:',
    `connect-src ${allowOrigins.join(' ') || "'none'"}`,
  ].join('; ');
}

export function openFrame(policy: string): Frame {
  if (typeof document === 'undefined') throw new SkillError('unsupported', 'Tools can be called only from a page.');

  const element = document.createElement('iframe');
  element.sandbox.add('allow-scripts');
  element.style.display = 'none';
  element.srcdoc = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}"><script>${FRAME_SCRIPT}</script>`;

  const { port1: port, port2: workersPort } = new MessageChannel();
  const start: Start = { workerScript: WORKER_SCRIPT };
  // A frame without an origin can be addressed only as `*`.
  element.addEventListener('load', () => element.contentWindow?.postMessage(start, '*', [workersPort]), { once: true });
  document.documentElement.append(element);
  return { element, policy, port };
}

/** This ends its Worker, and any that the script started. */
export function closeFrame({ element, port }: Frame): void {
  port.close();
  element.remove();
}
