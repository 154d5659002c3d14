/** What a host gives `run` besides its input. Hosts may add more. */
export interface Context {
  /** Reads a text file of `references/`. */
  readReference(path: string): Promise<string>;
  /** Reads a text file of `assets/`. */
  readAsset(path: string): Promise<string>;
  /** Reads any file of `assets/`. */
  readAssetBinary(path: string): Promise<Uint8Array>;
  /** Hands the user a file. */
  writeArtifact(
    path: string,
    data: string | ArrayBuffer | ArrayBufferView,
    options?: { mimeType?: string; metadata?: Record<string, unknown> },
  ): Promise<Artifact>;
  /** Asks the user for consent. */
  confirm(message: string): Promise<boolean>;
  /** Asks the application for data, where it offers any. Scripts have no network of their own. */
  fetchData?(source: string, params?: unknown): Promise<unknown>;
  /** Whether the application can show HTML artifacts. */
  readonly documentSurface: boolean;
}

/** A file that `writeArtifact` has taken. */
export interface Artifact {
  path: string;
  type: 'text' | 'binary';
  /** In bytes. */
  size: number;
  mimeType?: string;
  metadata?: Record<string, unknown>;
}

/** One part of a result. Binary data is base64. */
export type Part =
  | { type: 'text'; text: string }
  | { type: 'image' | 'audio'; data: string; mimeType: string }
  | { type: 'resource_link'; uri: string; name: string }
  | { type: 'resource'; resource: { uri: string; mimeType?: string } & ({ text: string } | { blob: string }) }
  | { type: 'json'; data: unknown };

/** MCP content, or just its parts. */
export type Result = { content: Part[]; isError?: boolean; structuredContent?: unknown } | Part[];
