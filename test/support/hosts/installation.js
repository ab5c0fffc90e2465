// The real hosts that are too large to be development dependencies. Only Node's own modules: `npm test` reads this first.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const CLAUDE_CODE = installation(
  'Claude Code',
  '@anthropic-ai/claude-code@2.1.358',
  'cli-wrapper.cjs',
);
export const CODEX = installation('Codex', '@openai/codex@0.177.3', 'bin/codex.js');
export const GEMINI_CLI = installation('Gemini CLI', '@google/gemini-cli@0.72.0', 'bundle/gemini.js');
// Its own package holds only a script that copies the program out of the platform's.
export const OPENCODE = installation(
  'OpenCode',
  `opencode-${process.platform.replace('win32', 'windows')}-${process.arch}@1.19.5`,
  process.platform === 'win32' ? 'bin/opencode.exe' : 'bin/opencode',
);

export const OPENCODE_2 = installation(
  'OpenCode 2',
  `@opencode/cli-${process.platform.replace('win32', 'windows')}-${process.arch}@2.2.5`,
  process.platform === 'win32' ? 'bin/opencode.exe' : 'bin/opencode',
);

/** For the commands that hooks run on Windows. */
export const POWERSHELL_FOLDER = join(homedir(), '.cache', 'context-router-dev', 'powershell');
export const POWERSHELL = join(POWERSHELL_FOLDER, 'bin', 'pwsh');

export function missingHosts() {
  return [CLAUDE_CODE, CODEX, GEMINI_CLI, OPENCODE, OPENCODE_2].filter(({ script }) => !existsSync(script));
}

/** Each is kept outside the checkout, so that every clone shares it. */
function installation(title, spec, script) {
  const [name, version] = spec.split(/(?<=.)@/);
  const folder = join(homedir(), '.cache', 'context-router-dev', `${name.split('/').at(-1)}-${version}`);
  return { title, spec, folder, script: join(folder, 'node_modules', name, script) };
}
