// The Worker that holds the checker.

import load, { Exchange } from './generated/checker.js';
import { serve } from './serve.js';

serve(() => load({ module_or_path: new URL('./generated/checker_bg.wasm', import.meta.url) }), Exchange);
