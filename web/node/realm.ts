// A global object for a tool, with only what a Worker has.

import type { Context, Script } from 'node:vm';
import { consoleFor } from './console.js';
import { areSame, fingerprintOf } from './fingerprint.js';
import { networkGlobals } from './network.js';
import { Timers } from './timers.js';

const vm: typeof import('node:vm') = require('node:vm');

/** Node has these, but they would tell of Node, or reach beyond the call. */
const WITHHELD = new Set(['BroadcastChannel', 'EventSource', 'Navigator', 'Worker', 'caches', 'location']);

/** Node's own functions, such as `TextEncoder`'s, give instances of Node's classes. So the realm uses those too. */
const BINARY_CLASSES = [
  'ArrayBuffer',
  'DataView',
  ...['Int8', 'Uint8', 'Uint8Clamped', 'Int16', 'Uint16', 'Int32', 'Uint32'].map((kind) => `${kind}Array`),
  ...['Float32', 'Float64', 'BigInt64', 'BigUint64'].map((kind) => `${kind}Array`),
];

/** The language makes instances of these itself, so the realm keeps its own, and `instanceof` takes Node's too. */
const SHARED_CLASSES = [
  'Object',
  'Array',
  'Function',
  'Promise',
  'Date',
  'Map',
  'RegExp',
  'Set',
  'Error',
  'TypeError',
  'RangeError',
  'SyntaxError',
];

const nodeGlobal: Record<string, any> = globalThis;

// A clone or a WebAssembly memory is still made with the realm's original class.
for (const name of BINARY_CLASSES) {
  alsoTakeAsInstance(nodeGlobal[name], (value) => Object.prototype.toString.call(value) === `[object ${name}]`);
}

/** The `Object.prototype` of each realm that is done with. */
const closedRealms = new WeakSet<object>();

/** Whether `thrown` comes from what an earlier call left behind, such as a listener of `AbortSignal.timeout`. */
export function isFromClosedRealm(thrown: unknown): boolean {
  for (let object = Object(thrown); object !== null; object = Object.getPrototypeOf(object)) {
    if (closedRealms.has(object)) return true;
  }
  return false;
}

export class Realm {
  readonly #context: Context;
  readonly #global: Record<string, any>;
  readonly #timers = new Timers();
  #state: unknown[] | undefined;

  constructor(workerGlobals: string[], allowOrigins: string[]) {
    // Where Node has `DONT_CONTEXTIFY`, reading a global such as `Math` is many times faster.
    this.#context = vm.createContext(Reflect.get(vm.constants ?? {}, 'DONT_CONTEXTIFY'));
    this.#global = vm.runInContext('globalThis', this.#context);

    for (const name of workerGlobals) {
      if (name in nodeGlobal && !(name in this.#global) && !WITHHELD.has(name))
        this.#defineLazily(name, () => nodeGlobal[name]);
    }
    for (const [name, make] of Object.entries(networkGlobals(allowOrigins, (json) => this.parseJson(json)))) {
      if (name in nodeGlobal) this.#defineLazily(name, make);
    }
    this.#defineLazily('performance', performanceWithoutEntries);
    this.#defineLazily('navigator', navigatorOfWorker);
    this.#defineLazily('structuredClone', () => this.adopt.bind(this));
    for (const [name, timer] of Object.entries(this.#timers.globals())) this.#defineLazily(name, () => timer);
    Object.assign(this.#global, { self: this.#global, console: consoleFor(this.#global.console) });

    for (const name of BINARY_CLASSES) this.#global[name] = nodeGlobal[name];
    for (const name of SHARED_CLASSES)
      alsoTakeAsInstance(this.#global[name], (value) => value instanceof nodeGlobal[name]);
    // A browser has it only on isolated pages.
    delete this.#global.SharedArrayBuffer;
  }

  evaluate(script: Script): any {
    return script.runInContext(this.#context);
  }

  async importModule(code: string, address: string): Promise<any> {
    const refuse = (specifier: string): never => {
      throw new this.#global.TypeError(`Failed to resolve module specifier '${specifier}'`);
    };
    const module = new vm.SourceTextModule(code, {
      identifier: address,
      context: this.#context,
      initializeImportMeta: (meta) => Object.assign(meta, { url: address }),
      importModuleDynamically: refuse,
    });

    await module.link(refuse);
    await module.evaluate();
    return module.namespace;
  }

  parseJson(json: string): unknown {
    return this.#global.JSON.parse(json);
  }

  /** A structured clone of `value`, whose objects and arrays are the realm's own. */
  adopt<Value>(value: Value, { transfer = [] }: { transfer?: any[] } = {}): Value {
    const threads: typeof import('node:worker_threads') = require('node:worker_threads');
    const { port1: sender, port2 } = new threads.MessageChannel();
    const receiver = threads.moveMessagePortToContext(port2, this.#context);
    try {
      sender.postMessage(value, transfer);
      return threads.receiveMessageOnPort(receiver)?.message;
    } catch (error) {
      // A `Blob` or a `CryptoKey` can be made only in Node's own realm.
      if (transfer.length > 0) throw error;
      return structuredClone(value);
    } finally {
      sender.close();
    }
  }

  noteState(): void {
    this.#state = fingerprintOf(this.#global);
  }

  /** The first use of a timer or of one of Node's classes counts too, since that defines its global anew. */
  isUntouched(): boolean {
    return this.#state !== undefined && areSame(this.#state, fingerprintOf(this.#global));
  }

  close(): void {
    this.#timers.clear();
    closedRealms.add(this.#global.Object.prototype);
  }

  /** Node loads many of its globals on first use, which takes milliseconds each. */
  #defineLazily(name: string, make: () => unknown): void {
    const set = (value: unknown) => {
      Object.defineProperty(this.#global, name, { value, writable: true, configurable: true });
      return value;
    };
    Object.defineProperty(this.#global, name, { get: () => set(make()), set, configurable: true });
  }
}

function alsoTakeAsInstance(ownClass: Function, isTaken: (value: unknown) => boolean): void {
  const isInstance = Function.prototype[Symbol.hasInstance];

  // A subclass inherits this, and must not take them.
  Object.defineProperty(ownClass, Symbol.hasInstance, {
    value(this: Function, value: unknown) {
      return isInstance.call(this, value) || (this === ownClass && isTaken(value));
    },
  });
}

function performanceWithoutEntries(): Performance {
  performance.clearMarks();
  performance.clearMeasures();
  return performance;
}

function navigatorOfWorker(): object {
  const language = new Intl.DateTimeFormat().resolvedOptions().locale;
  return { userAgent: 'skill-lint', language, languages: [language], hardwareConcurrency: 1, onLine: true };
}
