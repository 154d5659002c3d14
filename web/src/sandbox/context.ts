// The host's side of a script's `context`. A SkillError ends the call; any other error is thrown in the script.

import { messageOf, SkillError } from '../errors.js';
import { ARTIFACT_BYTES, MIB } from '../limits.js';
import type { Artifact, Caller, CallOptions } from '../types.js';
import { isRecord } from './content.js';
import type { Countdown } from './countdown.js';
import type { Method } from './messages.js';

/** By the path inside the skill. */
export type ReadFile = (path: string) => Promise<Blob | undefined>;

interface Setting {
  readFile: ReadFile;
  options: CallOptions;
  caller: Caller;
  countdown: Countdown;
}

export class Context {
  readonly artifacts = new Map<string, Artifact>();
  readonly #setting: Setting;
  #artifactBytes = 0;
  #lastQuestion: Promise<unknown> = Promise.resolve();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  async answer(method: Method, [first, second, third]: unknown[]): Promise<unknown> {
    switch (method) {
      case 'readReference':
        return (await this.#read('references', first)).text();
      case 'readAsset':
        return (await this.#read('assets', first)).text();
      case 'readAssetBinary':
        return new Uint8Array(await (await this.#read('assets', first)).arrayBuffer());
      case 'writeArtifact':
        return this.#collect(plainPath(first), second, isRecord(third) ? third : {});
      case 'confirm':
        return this.#confirm(String(first));
      case 'fetchData':
        return this.#fetchData(String(first), second);
      default:
        throw new Error('The context has no such member.');
    }
  }

  async #read(folder: string, relative: unknown): Promise<Blob> {
    const path = `${folder}/${plainPath(relative)}`;
    const file = await this.#setting.readFile(path);
    if (!file) throw new Error(`The skill has no file ${path}.`);
    return file;
  }

  #collect(path: string, given: unknown, { mimeType, metadata }: Record<string, unknown>): Omit<Artifact, 'data'> {
    const data = typeof given === 'string' ? given : bytesOf(given);
    const described: Omit<Artifact, 'data'> = {
      path,
      type: typeof data === 'string' ? 'text' : 'binary',
      size: typeof data === 'string' ? new TextEncoder().encode(data).length : data.length,
      ...(typeof mimeType === 'string' && { mimeType }),
      ...(isRecord(metadata) && { metadata: JSON.parse(JSON.stringify(metadata)) }),
    };
    this.#artifactBytes += described.size + JSON.stringify(described).length;
    if (this.#artifactBytes > ARTIFACT_BYTES) {
      throw new SkillError('too-large', `The script wrote more than ${ARTIFACT_BYTES / MIB} MiB of artifacts.`);
    }
    this.artifacts.set(path, { ...described, data });
    return described;
  }

  /** One question at a time. */
  #confirm(message: string): Promise<boolean> {
    const { options, caller, countdown } = this.#setting;
    const ask = async () => !caller.signal.aborted && (await options.confirm?.(message, caller)) === true;
    const answer = this.#lastQuestion.then(() => countdown.pausedFor(ask)).catch(forTheScript);
    this.#lastQuestion = answer.catch(() => undefined);
    return answer;
  }

  async #fetchData(source: string, params: unknown): Promise<unknown> {
    const { options, caller } = this.#setting;
    try {
      if (!options.fetchData) throw new Error('The application gives no data.');
      return await options.fetchData(source, params, caller);
    } catch (error) {
      return forTheScript(error);
    }
  }
}

/** A handler's failure is the script's to deal with, even if it came from this package. */
function forTheScript(cause: unknown): never {
  throw new Error(messageOf(cause), { cause });
}

function plainPath(path: unknown): string {
  if (typeof path !== 'string') throw new Error('A path must be a string.');
  const steps = path.split('/').filter((step) => step !== '' && step !== '.');
  if (steps.length === 0 || steps.includes('..') || /^\/|[\\:\0]/.test(path)) {
    throw new Error(`"${path}" is no path inside its folder.`);
  }
  return steps.join('/');
}

function bytesOf(data: unknown): Uint8Array<ArrayBuffer> {
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
  throw new Error("An artifact's data must be a string or bytes.");
}
