// What crosses the sandbox's wall. A script can forge whatever comes out, so the other side checks all of it.

/** The first message on the port. */
export interface Call {
  code: string;
  input: unknown;
  hasFetchData: boolean;
  documentSurface: boolean;
}

/** From the page to the frame, which hands it on to its Worker with the port. */
export interface Start {
  workerScript: string;
}

export type Method = 'readReference' | 'readAsset' | 'readAssetBinary' | 'writeArtifact' | 'confirm' | 'fetchData';

export type FromScript =
  | { kind: 'started' }
  | { kind: 'request'; id: number; method: Method; args: unknown[] }
  | { kind: 'returned'; json: string }
  | { kind: 'threw'; message: string };

export type ToScript = { id: number; value: unknown } | { id: number; error: string };
