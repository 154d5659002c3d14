// What the page asks of the engine, and its answers. `src/wasm/mod.rs` is the other end.

import type { ErrorCode } from '../errors.js';
import type { JsonSchema, Manifest, SkillMetadata, Tool, ValidationReport, Verification, Violation } from '../types.js';

export interface Files {
  /** As reports name it. */
  name: string;
  /** Whether its one file is the whole source. */
  single: boolean;
  files: [path: string, content: Blob][];
  /** Folders that are empty or were not read. */
  folders: string[];
}

export interface EngineOptions {
  targets?: string[] | undefined;
  ignore?: string[] | undefined;
  digest?: string | undefined;
  publicKey?: string | undefined;
}

export type Request =
  | { job: 'check'; source: Files; options: EngineOptions; only?: string }
  | { job: 'prepare' | 'preview' | 'verify'; source: Files; options: EngineOptions }
  | { job: 'check-input'; schema: JsonSchema; input: unknown };

/** Each path with the position of its bytes in the reply. */
export type Positions = [path: string, position: number][];

export interface RunnableTool extends Tool {
  script: string;
  module: string;
  /** Of the module that runs. */
  sha256: string;
}

export interface Ready {
  manifest: Manifest;
  /** Whether the only pin is a digest that does not cover the name, as with some bundles of version 0.1.0. */
  nameEscapesPin: boolean;
  metadata: SkillMetadata;
  skillFile: string;
  /** Where the body starts in the skill file's text. */
  bodyStart: number;
  tools: RunnableTool[];
  files: Positions;
  /** The modules that run in place of the bundle's own. */
  remade: Positions;
}

export interface Failure {
  code: ErrorCode;
  message: string;
  report?: ValidationReport;
}

export interface Answers {
  check: ValidationReport;
  prepare: Ready;
  preview: { root: string; sources: Positions; report: ValidationReport } & (
    { ready: Ready; zip: number } | { refusal: Failure; tools: Tool[] }
  );
  verify: Verification;
  'check-input': Violation[];
}

export type Reply = { isSpent: boolean } & (
  { answer: unknown; buffers: Uint8Array<ArrayBuffer>[] } | { failure: Failure }
);
