// The shapes of the draft's runtime, with the members that skill-lint adds.

import type { LanguageModel } from 'ai';
import type { Artifact, CallOptions, JsonSchema, ToolResult, Violation } from '../index.js';

/** Any language model of the AI SDK. A model's name alone would go to a gateway, and is not taken. */
export type Model = Exclude<LanguageModel, string>;

export interface WebSkillOptions extends Pick<CallOptions, 'allowOrigins' | 'documentSurface' | 'fetchData'> {
  /** A function is asked at each turn, so that the user can choose the model later. */
  model: Model | (() => Model | Promise<Model>);
  /** Dialogs, unless given. */
  ui?: UIBridge;
  /** What the application tells the model, before the catalog. */
  instructions?: string;
  limits?: Partial<Limits>;
  /** For `install` from a git server that sends no CORS headers. There is none unless given. */
  corsProxy?: string;
}

export interface Limits {
  turns: number;
  runMs: number;
  toolMs: number;
  /** For the user to answer. */
  answerMs: number;
}

export interface RunOptions {
  signal?: AbortSignal;
  /** Goes on with the messages and the active skills of the earlier runs that have this id. */
  sessionId?: string;
  onEvent?: (event: TraceEvent, run: RuntimeRun) => void;
}

export type Phase =
  'discover' | 'route' | 'activate' | 'prepare' | 'execute' | 'observe' | 'interact' | 'complete' | 'fail';

export type TerminationReason =
  | 'final-answer'
  | 'max-turns'
  | 'timeout'
  | 'llm-error'
  | 'interaction-timeout'
  | 'user-cancelled'
  | 'hook-error'
  | 'tool-resolution-exhausted';

export interface RuntimeRun {
  id: string;
  sessionId: string;
  status: 'running' | 'interrupted' | 'completed' | 'failed' | 'cancelled';
  phase: Phase;
  userPrompt: string;
  startedAt: string;
  endedAt?: string;
  terminationReason?: TerminationReason;
  interruptExpiresAt?: string;
  activeSkillNames: string[];
  artifacts: RunArtifact[];
  trace: TraceEvent[];
  /** The model's last words, if the run completed. */
  answer?: string;
  /** Why it failed. */
  error?: string;
}

export interface RunArtifact extends Artifact {
  id: string;
  runId: string;
  createdAt: string;
}

export type Happening =
  | { type: 'run-started' | 'run-ended' | 'run-resumed'; message?: string }
  /** A piece of the model's words, as it comes. The trace has only the whole, as `text`. */
  | { type: 'text-delta' | 'text'; message: string }
  | { type: 'skill-activated'; message: string }
  | { type: 'run-interrupted'; message: keyof UIBridge }
  | { type: 'tool-called'; message: string; data: { input: unknown } }
  | { type: 'tool-returned'; message: string; data: { result: ToolResult } };

export type TraceEvent = Happening & { id: string; runId: string; ts: string };

/** What every request to the user comes with. */
export interface Asking {
  /** Aborts when the answer is no longer wanted, so that the request can be taken off the screen. */
  signal: AbortSignal;
  /** Ends the whole run. */
  stop(): void;
}

/** Stands between a run and whatever draws. All texts come from a model or a skill, so show them only as text. */
export interface UIBridge {
  /** For this and the next three, `undefined` is a cancel, which ends the run. */
  ask(request: { question: string }, asking: Asking): Promise<string | undefined>;
  select(request: { question: string; options: string[] }, asking: Asking): Promise<string | undefined>;
  pickFile(request: { question: string }, asking: Asking): Promise<File | undefined>;
  /** Gives the whole input. It is asked again while that does not fit `schema`. */
  form(request: FormRequest, asking: Asking): Promise<unknown>;
  /** A tool's own question. */
  confirm(request: { tool: string; message: string }, asking: Asking): Promise<boolean>;
  /** Consent to one action. Denying it fails only that step. */
  authorize(request: { action: string; detail: string }, asking: Asking): Promise<boolean>;
  /** A tool's result, for the user to see. */
  show?(tool: string, result: ToolResult): void;
}

export interface FormRequest {
  tool: string;
  schema: JsonSchema;
  /** What the model gave. */
  values: unknown;
  violations: Violation[];
}
