// What the page asks of the engine, and its answers. `src/wasm/` is the other end.

import type { ErrorCode } from '../errors.js';
import type { Manifest, SkillMetadata, Tool, ValidationReport, Verification } from '../types.js';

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

export type VerifierRequest =
  | { job: 'prepare-pinned' | 'verify'; source: Files; options: EngineOptions }
  | { job: 'mask'; messages: string[] }
  | { job: 'is-lower'; version: string; other: string };

export interface CheckerRequest {
  job: 'check' | 'prepare' | 'preview';
  source: Files;
  options: EngineOptions;
  /** The one folder of the source that counts, as reports name it. */
  only?: string | undefined;
}

export type Request = VerifierRequest | CheckerRequest;

/** Each path with the position of its bytes in the reply. */
export type Positions = [path: string, position: number][];

export interface RunnableTool extends Tool {
  script: string;
  module: string;
  /** Of the module that runs. */
  sha256: string;
}

/** All that is needed to write a skill into storage. */
export interface Installation {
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
  /** `null` if the source is no bundle, so that only the checker can prepare it. */
  'prepare-pinned': Installation | null;
  verify: Verification;
  mask: string[];
  'is-lower': boolean;

  check: ValidationReport;
  prepare: Installation;
  preview: {
    root: string;
    sources: Positions;
    ignoreFiles: Positions;
    report: ValidationReport;
    outcome: { installation: Installation; zip: number } | { refusal: Failure; tools: Tool[] };
  };
}

export type Reply = { isSpent: boolean } & (
  { answer: unknown; buffers: Uint8Array<ArrayBuffer>[] } | { failure: Failure }
);
