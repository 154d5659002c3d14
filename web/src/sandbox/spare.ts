// Starting a frame and its Worker is most of a call's time, so each call leaves an unused one for the next.

import { SPARE_SANDBOX_MS } from '../limits.js';
import { closeFrame, type Frame, openFrame } from './frame.js';

let spare: Frame | undefined;
let expiry: ReturnType<typeof setTimeout> | undefined;
let framesInUse = 0;

/** A frame in which no script has run. Give it to `releaseFrame` when the call ends. */
export function takeFrame(policy: string): Frame {
  const waiting = spare;
  spare = undefined;
  clearTimeout(expiry);

  const fits = waiting?.policy === policy && waiting.element.isConnected;
  const frame = fits ? waiting : openFrame(policy);
  if (waiting && !fits) closeFrame(waiting);

  framesInUse++;
  return frame;
}

/**
 * Frames may share a process, which a script can crash. So there is a spare only while no call runs,
 * and none after a script that had to be stopped.
 */
export function releaseFrame(frame: Frame, hasAnswered: boolean): void {
  framesInUse--;
  // The spare comes first, since the process ends with its last frame.
  if (hasAnswered && framesInUse === 0) {
    spare = openFrame(frame.policy);
    expiry = setTimeout(dropSpare, SPARE_SANDBOX_MS);
  }
  closeFrame(frame);
}

function dropSpare(): void {
  if (spare) closeFrame(spare);
  spare = undefined;
}
