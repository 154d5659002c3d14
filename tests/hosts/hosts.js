// How each host is started for one prompt, with a stand-in as its model and no telemetry.

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

import { write } from './rows.js';

const PACKAGES = join(import.meta.dirname, 'node_modules');
const script = (name) => join(PACKAGES, '.bin', name);
// The packages are installed without their scripts, which would link these.
const native = (path) => join(PACKAGES, path.replace('ARCH', process.arch));

const PROMPT = 'Hello.';
const MODEL = 'stand-in';

/**
 * By the name of the file in rules/hosts/. `skills` is where the host looks, from the project's folder.
 * `launch` gives the arguments, the environment, and the settings to write into the home folder.
 */
export const HOSTS = {
  'claude-code': {
    program: native('@anthropic-ai/claude-code-linux-ARCH/claude'),
    skills: '.claude/skills',
    launch: (url) => ({
      args: ['--print', PROMPT],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: MODEL,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        // Otherwise a request lists no MCP tool until the model has searched for it.
        ENABLE_TOOL_SEARCH: 'false',
        SLASH_COMMAND_TOOL_CHAR_BUDGET: '100000',
      },
    }),
  },
  codex: {
    program: script('codex'),
    skills: '.agents/skills',
    launch: (url) => ({
      args: ['exec', '--skip-git-repo-check', '--disable', 'omit_skill_descriptions', PROMPT],
      settings: {
        '.codex/config.toml': [
          `model = "${MODEL}"`,
          'model_provider = "local"',
          'model_context_window = 2000000',
          'analytics.enabled = false',
          `model_providers.local = { name = "local", base_url = "${url}/v1", wire_api = "responses" }`,
        ].join('\n'),
      },
    }),
  },
  copilot: {
    program: native('@github/copilot-linux-ARCH/copilot'),
    skills: '.github/skills',
    launch: (url) => ({
      args: ['--prompt', PROMPT],
      env: { COPILOT_OFFLINE: 'true', COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_MODEL: MODEL },
    }),
  },
  gemini: {
    program: script('gemini'),
    skills: '../.gemini/skills',
    launch: (url) => ({
      args: ['--model', 'gemini-2.5-pro', '--prompt', PROMPT],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: MODEL, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
      settings: {
        '.gemini/settings.json': {
          security: { auth: { selectedType: 'gemini-api-key' } },
          privacy: { usageStatisticsEnabled: false },
        },
      },
    }),
  },
  opencode: {
    program: native('opencode-linux-ARCH/bin/opencode'),
    skills: '.opencode/skills',
    launch: (url) => ({
      args: ['run', '--model', `local/${MODEL}`, PROMPT],
      env: { OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1', npm_config_offline: 'true' },
      settings: {
        '.config/opencode/opencode.json': {
          provider: {
            local: { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${url}/v1` }, models: { [MODEL]: {} } },
          },
        },
      },
    }),
  },
  openclaw: {
    program: script('openclaw'),
    skills: '.agents/skills',
    launch: (url, project) => ({
      args: ['agent', '--local', '--agent', 'main', '--message', PROMPT],
      settings: {
        '.openclaw/openclaw.json': {
          agents: { defaults: { workspace: project, model: { primary: `local/${MODEL}` } } },
          skills: { allowBundled: ['none'], limits: { maxSkillsPromptChars: 100_000 } },
          models: {
            providers: {
              local: { baseUrl: `${url}/v1`, apiKey: MODEL, api: 'openai-completions', models: [{ id: MODEL, name: MODEL }] },
            },
          },
        },
      },
    }),
  },
  qwen: {
    program: script('qwen'),
    skills: '../.qwen/skills',
    launch: (url) => ({
      args: ['--auth-type', 'openai', '--prompt', PROMPT],
      env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: MODEL, OPENAI_MODEL: MODEL },
      settings: { '.qwen/settings.json': { privacy: { usageStatisticsEnabled: false } } },
    }),
  },
  hermes: {
    program: 'hermes',
    skills: '../.hermes/skills',
    launch: (url) => ({
      args: ['chat', '--quiet', '--query', PROMPT],
      settings: {
        '.hermes/.no-bundled-skills': '',
        '.hermes/config.yaml': {
          model: { provider: 'custom', default: MODEL, base_url: `${url}/v1`, api_key: MODEL, context_length: 200_000 },
        },
      },
    }),
  },
  pi: {
    program: script('pi'),
    skills: '../.pi/agent/skills',
    launch: (url) => ({
      args: ['--provider', 'local', '--model', MODEL, '--print', PROMPT],
      env: { PI_OFFLINE: '1', PI_TELEMETRY: '0' },
      settings: {
        '.pi/agent/models.json': {
          providers: { local: { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: MODEL, models: [{ id: MODEL }] } },
        },
      },
    }),
  },
  cline: {
    program: native('@cline/cli-linux-ARCH/bin/cline'),
    skills: '.cline/skills',
    listsOnlyNames: true,
    launch: (url) => ({
      args: ['--auto-approve', 'false', '--provider', 'openai-compatible', '--model', MODEL, 'Say hello.'],
      // Otherwise it leaves a daemon behind, which goes on writing in its home.
      env: { CLINE_SESSION_BACKEND_MODE: 'local' },
      settings: {
        '.cline/data/settings/global-settings.json': { telemetryOptOut: true },
        '.cline/data/settings/providers.json': {
          version: 1,
          providers: {
            'openai-compatible': {
              settings: { provider: 'openai-compatible', apiKey: MODEL, model: MODEL, baseUrl: `${url}/v1` },
              updatedAt: '2027-01-01T00:00:00.000Z',
              tokenSource: 'manual',
            },
          },
        },
      },
    }),
  },
};

/**
 * Runs a host in the folder `project` of `home`, and gives its exit code and all that it printed.
 * `args` replace those that send the usual prompt.
 */
export async function runHost(id, { home, url, args }) {
  const project = join(home, 'project');
  const launch = HOSTS[id].launch(url, project);
  write(join(project, '.git/HEAD'), 'ref: refs/heads/main\n');
  for (const [path, content] of Object.entries(launch.settings ?? {})) {
    // An earlier run may have added to them.
    if (!existsSync(join(home, path))) {
      write(join(home, path), typeof content === 'string' ? content : JSON.stringify(content));
    }
  }

  const env = { PATH: process.env.PATH, HOME: home, DO_NOT_TRACK: '1', ...launch.env };
  const running = promisify(execFile)(HOSTS[id].program, args ?? launch.args, { cwd: project, env, timeout: 120_000 });
  running.child.stdin.end();

  const { code = 0, stdout, stderr } = await running.catch((failure) => failure);
  return { code, output: `${stdout}${stderr}` };
}
