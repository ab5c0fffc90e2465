// `npm start [-- "request"]`: from a fresh clone to a routed conversation.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { installDependencies, mustRun, onPath, ROOT, run } from './programs.js';

const CONVERSATION = [
  'the total is wrong when the cart is empty',
  'yes, go ahead',
  'can you add a test for that',
  'thanks!',
  'git status',
];
const request = process.argv.slice(2).join(' ').trim();
const workspace = join(ROOT, 'examples', 'workspace');
const route = ['dist/cli.js', 'route', '--cwd', workspace];
// A first look should leave no process behind.
process.env.CONTEXT_ROUTER_RESIDENT = 'off';

installDependencies();
mustRun(process.execPath, ['scripts/build.js']);

console.log('\nRouting over examples/workspace\n');
if (request) mustRun(process.execPath, [...route, '--', request]);
else {
  const session = randomUUID();
  for (const text of CONVERSATION) {
    const output = execFileSync(process.execPath, [...route, '--session', session, '--json', text], {
      cwd: ROOT,
    });
    const loads = JSON.parse(output).skills.map(
      ({ name, confidence, reason }) => `${name} (${confidence}%, ${reason})`,
    );
    console.log(`> ${text}\n  ${loads.join(', ') || 'no skill'}`);
  }
}
console.log('\nTry your own: npm start -- "help me with the modal"');

if (onPath('code')) {
  console.log('Opening VS Code with the extension loaded. In chat, type: @router review this PR');
  run('code', ['--new-window', `--extensionDevelopmentPath=${ROOT}`, workspace]);
} else {
  console.log(
    'To see it in VS Code, put "code" on PATH and run this again, or open this folder and press F5.',
  );
}
