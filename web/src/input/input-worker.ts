// The Worker that holds the JSON Schema validator. The build bundles it with that library.

import { check } from './check.js';
import { useLenientPatterns } from './patterns.js';
import type { InputRequest } from './protocol.js';

useLenientPatterns();

self.addEventListener('message', ({ data }: MessageEvent<InputRequest>) => {
  self.postMessage('started');
  self.postMessage(check(data));
});
