// The shapes of the WebSkill draft and of MCP, with the members that skill-lint adds.

export type JsonSchema = { [keyword: string]: unknown };

export interface ValidationReport {
  ok: boolean;
  issues: Issue[];
  skills: { name: string; root: string; targets: string[]; reason: string; ok: boolean }[];
}

/** Lines and columns count from 1, columns count characters, and the end is exclusive. */
export interface Range {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Issue extends Partial<Range> {
  code: string;
  severity: 'error' | 'warning' | 'info';
  message: string;
  help?: string;
  path: string;
  skill: string;
  targets: string[];
  fix?: { safe: boolean; title: string; edits: (Range & { bytes: [number, number]; text: string })[] };
}

/** The draft's sources. A skill in storage is `installed` or `generated`, and a page's is `mcp`. */
export type SkillSource = 'local' | 'mcp' | 'generated' | 'installed';

export interface SkillCatalog {
  entries: SkillCatalogEntry[];
  /** Installed skills that cannot be used, such as one whose dependency is missing. */
  dropped: { name: string; reason: string }[];
}

export interface SkillCatalogEntry {
  name: string;
  description: string;
  version?: string;
  license?: string;
  tags?: string[];
  root: string;
  source: SkillSource;
  hasScripts: boolean;
  hasReferences: boolean;
  hasAssets: boolean;
}

/** Every field of the header. */
export interface SkillMetadata {
  name: string;
  description: string;
  version?: string;
  license?: string;
  tags?: string[];
  dependencies?: string[];
  dataSources?: string[];
  [key: string]: unknown;
}

export interface SkillDocument {
  metadata: SkillMetadata;
  body: string;
  location: { skillRoot: string; skillMdPath: string; source: SkillSource };
}

export interface Manifest {
  schemaVersion: 1;
  name: string;
  version?: string;
  /** `digest` is the content digest, in hexadecimal. */
  integrity: { algorithm: 'sha256'; digest: string };
  files: { path: string; size: number; sha256: string; executable?: boolean }[];
}

export interface InstalledSkillManifest extends Manifest {
  source: {
    type: 'url' | 'index' | 'archive' | 'folder' | 'git' | 'generated';
    url?: string;
    /** These three are only for `git`. */
    commit?: string;
    ref?: string;
    folder?: string;
  };
  installedAt: string;
}

export interface InstallResult extends InstalledSkillManifest {
  /** Present if exactly this was installed already, from the same source, so that nothing was written. */
  upToDate?: true;
}

export interface Verification {
  ok: boolean;
  /** Absent if it cannot be read. */
  manifest?: Manifest;
  /** Whether it has a signature, which says nothing until a key is given. */
  signed?: boolean;
  files: { path: string; status: 'verified' | 'modified' | 'missing' | 'unlisted' }[];
  problems: { code: string; message: string }[];
}

export interface Tool {
  /** `<skill>__<script stem>`. */
  name: string;
  description: string;
  inputSchema: JsonSchema;
  /** A name to show to people. */
  title?: string;
  annotations?: ToolAnnotations;
  /** The schema of a result's `structuredContent`. */
  outputSchema?: JsonSchema;
}

/** What the skill's author says about a tool. Nothing checks that it is true. */
export interface ToolAnnotations {
  title?: string;
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

/** One way in which an input does not fit its schema. */
export interface Violation {
  /** The keys that lead to the value, or to the missing one. */
  path: string[];
  message: string;
  missing: boolean;
}

export type ContentPart =
  | { type: 'text'; text: string }
  | { type: 'image' | 'audio'; data: string; mimeType: string }
  | { type: 'resource_link'; uri: string; name: string }
  | { type: 'resource'; resource: { uri: string; mimeType?: string; text?: string; blob?: string } };

export interface Artifact {
  path: string;
  type: 'text' | 'binary';
  size: number;
  /** As the script states it. */
  mimeType?: string;
  metadata?: Record<string, unknown>;
  data: string | Uint8Array<ArrayBuffer>;
}

/** MCP's `CallToolResult`, and the artifacts that the script wrote. */
export interface ToolResult {
  content: ContentPart[];
  structuredContent?: Record<string, unknown>;
  /** Whether the script threw, or said that it failed. */
  isError: boolean;
  artifacts: Artifact[];
}

/** An entry of `/.well-known/agent-skills/index.json`. */
export interface IndexEntry {
  name: string;
  description?: string;
  type: 'skill-md' | 'archive';
  url: string;
  /** Of the artifact's own bytes, so not the content digest. */
  digest: string;
  version?: string;
  /** The other published versions, each ready for `install`. */
  otherVersions?: IndexEntry[];
}

/** A folder made in memory, with its files by their paths inside it. */
export interface MemoryFolder {
  name: string;
  files: Record<string, string | Blob | Uint8Array<ArrayBuffer>>;
}

/** From `showDirectoryPicker`, a drop, `<input webkitdirectory>`, or memory. */
export type Folder = FileSystemDirectoryHandle | FileSystemDirectoryEntry | FileList | File[] | MemoryFolder;

/** A folder that a model wrote. */
export interface Generated {
  generated: MemoryFolder;
}

/** A string is a URL. One that ends in `.git` is a repository. Any other, or a Blob, gives a zip, a tar.gz or a lone `SKILL.md`. */
export type Source = string | URL | Blob | IndexEntry | Folder | Generated;

export interface CheckOptions {
  /** As `--target`. Without any, they are worked out. */
  targets?: string[];
  /** Rule codes, as `--ignore`. */
  ignore?: string[];
  /** Where the skill lies in a source that holds several, such as `skills/sales`. */
  folder?: string;
  /** A branch, tag or commit of a git repository. Its default branch unless given. */
  ref?: string;
  /** For a git server that sends no CORS headers. There is none unless given. */
  corsProxy?: string;
  /** Cancels the work, up to the moment at which an install starts to write. */
  signal?: AbortSignal;
}

export interface Pins {
  /** The content digest that it must have, as `sha256:HEX`. */
  digest?: string;
  /** The Ed25519 public key, in PEM form, that must have signed it. */
  publicKey?: string;
}

export interface InstallOptions extends CheckOptions, Pins {
  /** Lets a lower version replace the installed one. */
  allowDowngrade?: boolean;
}

/** Who asks, so that the application can name them and decide. */
export interface Caller {
  skill: string;
  tool: string;
  /** Aborts when the call ends, so that an open question can be withdrawn. */
  signal: AbortSignal;
}

export interface CallOptions {
  /** 30,000 unless given. The time that `confirm` takes does not count. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Without it, every question is answered with no. */
  confirm?: (message: string, caller: Caller) => boolean | Promise<boolean>;
  /** Without it, the script's context has no `fetchData`. Both arguments are the script's own, so check them. */
  fetchData?: (source: string, params: unknown, caller: Caller) => unknown;
  /** Origins that the script may connect to, such as `https://api.example.com`. None unless given. */
  allowOrigins?: string[];
  /** Tells the script that the application can show its HTML artifacts. */
  documentSurface?: boolean;
}
