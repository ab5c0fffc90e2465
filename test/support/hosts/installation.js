// The real hosts that are too large to be development dependencies. Only Node's own modules: `npm test` reads this first.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const CLAUDE_CODE = installation(
  'Claude Code',
  '@anthropic-ai/claude-code',
  '2.1.358',
  'cli-wrapper.cjs',
);
export const REAL_HOSTS = [CLAUDE_CODE];

export function missingHosts() {
  return REAL_HOSTS.filter(({ script }) => !existsSync(script));
}

/** Each is kept outside the checkout, so that every clone shares it. */
function installation(title, name, version, script) {
  const folder = join(homedir(), '.cache', 'context-router-dev', `${name.split('/').at(-1)}-${version}`);
  return { title, spec: `${name}@${version}`, folder, script: join(folder, 'node_modules', name, script) };
}
