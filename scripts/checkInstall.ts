// `npm run check:install`: installs the product each way that a user can, outside the checkout, and routes a request.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Editor, EXAMPLE_WORKSPACE, skillsIn } from '../test/support/editor';
import { REPOSITORY } from '../test/support/editor/profile';
import { scratch } from '../test/support/scratch';

const REQUEST = 'review this PR';
const EXPECTED = ['pr-review'];

const WAYS: Record<string, () => string[] | Promise<string[]>> = {
  async 'the .vsix in a fresh editor'() {
    const editor = await Editor.start({ copy: EXAMPLE_WORKSPACE });
    try {
      await editor.chat.ask(`@router ${REQUEST}`);
      return skillsIn(editor.model.last);
    } finally {
      await editor.stop();
    }
  },
  'the npm tarball'() {
    const { workspace: folder } = scratch();
    npm(REPOSITORY, 'pack', '--pack-destination', folder);
    return routeWithInstalled(join(folder, readdirSync(folder)[0]!));
  },
  'a git URL (the last commit)': () => routeWithInstalled(`git+${pathToFileURL(REPOSITORY).href}#HEAD`),
  'npm install --global . in a fresh clone'() {
    const { workspace: clone, home: prefix } = scratch();
    execFileSync('git', ['clone', '--quiet', REPOSITORY, clone]);
    npm(clone, 'install', '--global', '--prefix', prefix, '.');
    return routeWith(join(prefix, 'bin', 'context-router'));
  },
};

/** npm keeps the developer's own settings, for the registry. The product gets a scratch home. */
function routeWithInstalled(spec: string): string[] {
  const user = scratch({ 'package.json': { private: true } });
  npm(user.workspace, 'install', '--no-audit', '--no-fund', spec);
  return routeWith(user.path('node_modules/.bin/context-router'));
}

function routeWith(command: string): string[] {
  const user = scratch();
  cpSync(EXAMPLE_WORKSPACE, user.workspace, { recursive: true });
  const output = execFileSync(command, ['route', '--json', REQUEST], { cwd: user.workspace, env: user.env });
  const decision = JSON.parse(output.toString()) as { skills: { name: string }[] };
  return decision.skills.map(({ name }) => name);
}

function npm(cwd: string, ...args: string[]): void {
  execFileSync('npm', args, { cwd, stdio: 'pipe' });
}

for (const [way, route] of Object.entries(WAYS)) {
  try {
    assert.deepEqual(await route(), EXPECTED);
    console.log(`Works: ${way}`);
  } catch (error) {
    console.error(`Fails: ${way}`, error);
    process.exitCode = 1;
  }
}
