import { listingOf } from './catalog.js';
import { askChecker, engineOptions, errorOf } from './engine/client.js';
import type { SkillError } from './errors.js';
import { requireOptions, SOURCE_OPTIONS } from './options.js';
import { runTool, unknownTool } from './run-tool.js';
import { openSource } from './sources/open.js';
import type {
  CallOptions,
  InstallOptions,
  Manifest,
  SkillMetadata,
  Source,
  Tool,
  ToolResult,
  ValidationReport,
} from './types.js';

export interface Preview {
  /** What the paths of the report start with. */
  root: string;
  report: ValidationReport;
  /** The author's files, by their paths inside the skill. */
  sources: Map<string, Blob>;
  /** Of a folder, by their paths in it. To pack edited sources alike, put these around them. */
  ignoreFiles: Map<string, Blob>;
  tools: Tool[];
  /** Absent if `install` would refuse the skill. */
  bundle?: { manifest: Manifest; metadata: SkillMetadata; zip: Blob };
  /** Why `install` would refuse it. */
  refusal?: SkillError;
  /** As `callTool`, without an install. */
  callTool(name: string, input?: unknown, options?: CallOptions): Promise<ToolResult>;
}

/** Does all that `install` does but write, so that a person can look at a skill and try it first. */
export async function preview(source: Source, options: InstallOptions = {}): Promise<Preview> {
  requireOptions(options, SOURCE_OPTIONS);
  const { files, only } = await openSource(source, options);
  const { answer, blob, blobs } = await askChecker(
    { job: 'preview', source: files, only, options: engineOptions(options) },
    options.signal,
  );
  const shown = {
    root: answer.root,
    report: answer.report,
    sources: blobs(answer.sources),
    ignoreFiles: blobs(answer.ignoreFiles),
  };
  const { outcome } = answer;
  if ('refusal' in outcome) {
    const refusal = errorOf(outcome.refusal);
    return { ...shown, tools: outcome.tools, refusal, callTool: () => Promise.reject(refusal) };
  }
  const { manifest, metadata, tools, files: shipped, remade } = outcome.installation;
  const contents = blobs([...shipped, ...remade]);
  return {
    ...shown,
    tools: tools.map(listingOf),
    bundle: { manifest, metadata, zip: new Blob([blob(outcome.zip)], { type: 'application/zip' }) },
    async callTool(name, input = {}, callOptions = {}) {
      const tool = tools.find((each) => each.name === name);
      const module = tool && contents.get(tool.module);
      if (!tool || !module) throw unknownTool(name, tools);
      return runTool(
        { skill: manifest.name, tool, code: await module.text(), readFile: async (path) => contents.get(path) },
        input,
        callOptions,
      );
    },
  };
}
