// `skill-lint-web/agent`: the loop of the WebSkill draft. It uses only what `skill-lint-web` exports.

export { publishTools } from './page/webmcp.js';
export { PortTransport } from './page/transport.js';
export type * from './types.js';
export { createDialogBridge } from './ui/dialogs.js';
export { createForm, type Form } from './ui/form/index.js';
export { resultView } from './ui/results.js';
export { createWebSkill, publishWebSkill, type WebSkill } from './webskill.js';
