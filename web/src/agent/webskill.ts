// The draft's API.

import {
  install,
  type InstallResult,
  type SkillCatalog,
  type SkillDocument,
  SkillError,
  type ToolResult,
  uninstall,
  validate,
  type ValidationReport,
} from '../index.js';
import { generateSkill } from './generate.js';
import { Library } from './library.js';
import { DEFAULT_LIMITS, SESSIONS } from './limits.js';
import { Progress } from './loop/progress.js';
import { runLoop } from './loop/run.js';
import { Session } from './loop/session.js';
import { callSkillTool, type Surroundings } from './loop/skill-call.js';
import type { RunOptions, RuntimeRun, WebSkillOptions } from './types.js';
import { createDialogBridge } from './ui/dialogs.js';

export interface WebSkill {
  discover(path?: string): Promise<SkillCatalog>;
  read(name: string): Promise<SkillDocument>;
  validate(path?: string): Promise<ValidationReport>;
  /** Rejects only for a wrong argument. A run that fails says so in its `status`. */
  run(prompt: string, options?: RunOptions): Promise<RuntimeRun>;
  install: typeof install;
  uninstall(name: string): Promise<void>;

  /** Adds the MCP server at the other end of `port`. Gives a function that disconnects it. */
  connect(name: string, port: MessagePort): Promise<() => Promise<void>>;
  /** Calls a tool that `skill` may reach, also an `endpoint:` or `mcp#` one, as a run would. */
  callTool(skill: string, tool: string, input?: unknown, options?: RunOptions): Promise<ToolResult>;
  /** Has the model write the session of `run` as a skill. `undefined` if the user does not agree to it. */
  saveAsSkill(run: RuntimeRun, options?: RunOptions): Promise<InstallResult | undefined>;
}

export function createWebSkill(options: WebSkillOptions): WebSkill {
  const { ui = createDialogBridge(), corsProxy } = options;
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const library = new Library();
  const sessions = new Map<string, Session>();

  function sessionFor(id: string): Session {
    const session = sessions.get(id) ?? new Session(library);
    sessions.delete(id);
    sessions.set(id, session);
    for (const old of [...sessions.keys()].slice(0, -SESSIONS)) sessions.delete(old);
    return session;
  }

  /** Work outside a run has the same limits, and asks the user in the same way. */
  async function asInRun<T>(runOptions: RunOptions, work: (surroundings: Surroundings) => Promise<T>): Promise<T> {
    const progress = new Progress('', limits, runOptions);
    try {
      return await work({ progress, ui, options });
    } catch (cause) {
      throw progress.signal.aborted ? new SkillError('aborted', progress.signal.reason.message, { cause }) : cause;
    } finally {
      progress.cancel();
    }
  }

  return {
    discover: (path) => library.discover(path),
    read: async (name) => (await library.open(name)).document,
    validate: (path) => validate(path),
    install: (source, installOptions) => install(source, { ...(corsProxy && { corsProxy }), ...installOptions }),
    uninstall: (name) => uninstall(name),
    connect: (name, port) => library.endpoints.connect(name, port),

    async run(prompt, { sessionId = crypto.randomUUID(), ...runOptions } = {}) {
      if (typeof prompt !== 'string' || prompt.trim() === '')
        throw new SkillError('invalid-argument', 'A prompt is some text.');
      const session = sessionFor(sessionId);
      if (session.isRunning) throw new SkillError('invalid-argument', 'This session has a run that has not ended.');

      session.isRunning = true;
      const progress = new Progress(prompt, limits, { sessionId, ...runOptions });
      const run = await runLoop(library, session, { progress, ui, options });
      session.isRunning = false;
      return run;
    },

    async callTool(name, toolName, input = {}, runOptions = {}) {
      const skill = await library.open(name);
      const { tools } = await library.reachOf(skill);
      const tool = tools.find((each) => each.name === toolName || each.name === `${name}__${toolName}`);
      if (!tool) throw new SkillError('unknown-tool', `The skill "${name}" can reach no tool named "${toolName}".`);
      return asInRun(runOptions, (surroundings) => callSkillTool({ skill, tool }, input, surroundings));
    },

    async saveAsSkill({ sessionId, status }, runOptions = {}) {
      const session = sessions.get(sessionId);
      if (!session || status !== 'completed')
        throw new SkillError('invalid-argument', 'Only a recent run that completed can be saved.');
      return asInRun(runOptions, (surroundings) => generateSkill(library, session, surroundings));
    },
  };
}

/** Makes the draft's six methods `navigator.webskill`, which is read-only. Each takes one string. */
export function publishWebSkill(webskill: WebSkill): void {
  const value = Object.freeze({
    discover: (path?: string) => webskill.discover(path),
    read: (name: string) => webskill.read(name),
    validate: (path?: string) => webskill.validate(path),
    run: (prompt: string) => webskill.run(prompt),
    install: (url: string) => webskill.install(url),
    uninstall: (name: string) => webskill.uninstall(name),
  });
  Object.defineProperty(navigator, 'webskill', { value, enumerable: true, configurable: true });
}
