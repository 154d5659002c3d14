// The Worker that holds the verifier.

import load, { Exchange } from './generated/verifier.js';
import { serve } from './serve.js';

serve(() => load({ module_or_path: new URL('./generated/verifier_bg.wasm', import.meta.url) }), Exchange);
