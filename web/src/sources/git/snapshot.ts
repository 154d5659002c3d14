/** One commit of a repository. A file is read only if it is needed. */
export interface Snapshot {
  commit: string;
  entries: { path: string; mode: string; read(): Promise<Blob> }[];
}
