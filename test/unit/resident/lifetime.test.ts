import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, chmodSync, cpSync, existsSync, mkdirSync, statSync, utimesSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { addressOf, isPrivate } from '../../../src/resident/address';
import { ask, clientOf } from '../../../src/resident/client';
import { serve } from '../../../src/resident/server';
import { eventually } from '../../support/editor/eventually';
import { CLI, deploy, findingsOf, runCli, turnsOf } from '../../support/hooks';
import { isAlive, promptIn, residentOf } from '../../support/resident';
import { type Scratch, scratch } from '../../support/scratch';
import { pick } from 'es-toolkit';

const PASTED = /Text of deploy/;

describe('the resident’s life', () => {
  let place: Scratch;
  const started = async (options = {}) => {
    assert.match(await promptIn(place, 'ship it', options), PASTED);
    return (await residentOf(place))!.pid;
  };
  const copyOfRuntime = () => {
    cpSync(dirname(CLI), place.path('~/copy'), { recursive: true });
    return place.path('~/copy/cli.js');
  };
  beforeEach(function () {
    if (process.platform === 'win32') this.skip();
    place = scratch({ '.claude/skills/deploy/SKILL.md': deploy() }).withResident();
  });
  afterEach(() => void runCli(place, ['stop']));

  it('starts once for several hooks, shows in status and ends on stop', async () => {
    assert.deepEqual(JSON.parse(runCli(place, ['status', '--json']).stdout), {
      running: false,
      enabled: true,
    });
    for (const added of await Promise.all([1, 2, 3].map(() => promptIn(place, 'ship it'))))
      assert.match(added, PASTED);
    const { pid, answered, workspaces } = JSON.parse(runCli(place, ['status', '--json']).stdout);
    assert.deepEqual([answered, workspaces.length, workspaces[0].entries], [3, 1, 1]);
    assert.match(runCli(place, ['status']).stdout, /3 requests answered[^]*workspace.*claude · 1 entry/);
    assert.deepEqual(JSON.parse(runCli(place, ['stop', '--json']).stdout), { stopped: true, pid });
    await eventually(() => !isAlive(pid));
    assert.ok(!existsSync(addressOf(place.folders).socketFile));
    assert.deepEqual(JSON.parse(runCli(place, ['stop', '--json']).stdout), { stopped: false });
  });

  it('does not start when it is switched off', async () => {
    assert.match(await promptIn(place, 'ship it', { env: { CONTEXT_ROUTER_RESIDENT: 'off' } }), PASTED);
    assert.equal(await residentOf(place), undefined);
  });

  it('starts for a command, and answers each as that process would', async () => {
    place.write({ 'tools.json': [{ name: 'mcp_ci_ship', description: 'Ships it.' }] });
    const alone = { ...place, env: { ...place.env, CONTEXT_ROUTER_RESIDENT: 'off' } };
    const commands = [
      ['route', 'ship it', '--tools', 'tools.json', '--file', 'tools.json', '--json'],
      ['--cwd', '.claude', 'list'],
      ['why', 'deploy'],
      ['load', 'nonsense'],
      ['route', '--nonsense'],
    ];
    for (const args of commands) {
      const [own, passedOn] = [alone, place].map((each) =>
        pick(runCli(each, args), ['status', 'stdout', 'stderr']),
      );
      assert.deepEqual(passedOn, own);
    }
    assert.equal((await residentOf(place))?.answered, commands.length);
  });

  it('leaves a command that reads its own standard input to that process', () => {
    place.link('in.json', '/dev/stdin').write({ 'tools.json': [] });
    const command = `'${process.execPath}' '${CLI}' route --tools in.json hello < tools.json`;
    assert.equal(spawnSync('sh', ['-c', command], { cwd: place.workspace, env: place.env }).status, 0);
  });

  it('keeps the state where a relative variable puts it for the caller', () => {
    runCli({ ...place, env: { ...place.env, XDG_STATE_HOME: 'st' } }, ['load', 'deploy']);
    assert.equal(existsSync(place.path('st')), process.platform === 'linux');
  });

  it('is replaced after a kill has left its socket behind', async () => {
    const pid = await started();
    process.kill(pid, 'SIGKILL');
    await eventually(() => !isAlive(pid));
    assert.notEqual(await started(), pid);
  });

  it('gives the skill again where a resident recorded it and died before it answered', async () => {
    const pid = await started();
    const elsewhere = addressOf(place.folders);
    const other = scratch().withResident();
    // This stands in for a resident: it has the real one do the job, and then says nothing.
    const dying = createServer((socket) =>
      socket.once('data', async (line) => {
        await ask(elsewhere, JSON.parse(line.toString()), Date.now() + 10_000);
        dying.close();
        socket.destroy();
      }),
    ).listen(addressOf(other.folders).socketFile);
    const env = { XDG_CACHE_HOME: other.env.XDG_CACHE_HOME };
    assert.match(await promptIn(place, 'ship it', { env, fields: { prompt_id: 'one' } }), PASTED);
    assert.equal((await residentOf(place))?.answered, 2);
    assert.notEqual((await residentOf(other))?.pid, pid);
    runCli(other, ['stop']);
  });

  it('is done without when it hangs, and then ended', async () => {
    const pid = await started();
    process.kill(pid, 'SIGSTOP');
    utimesSync(addressOf(place.folders).heartbeatFile, 0, 0);
    try {
      assert.equal(await promptIn(place, 'ship it'), '');
      await eventually(() => !isAlive(pid));
    } finally {
      if (isAlive(pid)) process.kill(pid, 'SIGKILL');
    }
    assert.match(findingsOf(place), /did not answer in time/);
    assert.notEqual(await started(), pid);
  });

  it('serves a copy of its own build, and makes way for a newer one', async () => {
    const pid = await started();
    const cli = copyOfRuntime();
    assert.equal(await started({ cli }), pid);
    appendFileSync(join(dirname(cli), 'main.cjs'), '\n');
    const successor = await started({ cli });
    await eventually(() => !isAlive(pid));
    assert.equal(await started(), successor);
  });

  it('declines an older version, and leaves for a later one', async () => {
    const pid = await started();
    const job = { kind: 'hook' as const, args: [], event: '', isRepeat: false };
    const from = async (version: string) => {
      const client = { ...clientOf(dirname(CLI), 10_000), folders: place.folders, version };
      return (await ask(addressOf(place.folders), { kind: 'job', client, job }, client.deadline)).kind;
    };
    assert.deepEqual([await from('0.0.1'), await from('10.0.0')], ['declined', 'leaving']);
    await eventually(() => !isAlive(pid));
  });

  for (const what of ['code', 'cache'])
    it(`ends when the folder of its ${what} is deleted`, async () => {
      const pid = await started({ cli: copyOfRuntime() });
      place.remove(what === 'code' ? '~/copy' : place.folders.cache);
      await eventually(() => !isAlive(pid));
    });

  it('ends when it is idle', async () => {
    mkdirSync(addressOf(place.folders).folder, { recursive: true, mode: 0o700 });
    await serve({
      folders: place.folders,
      runtime: dirname(CLI),
      runCommand: assert.fail as never,
      idleMs: 10,
    });
    assert.equal(await residentOf(place), undefined);
  });

  it('outlives a request that makes no sense, and a hook with no event', async () => {
    const pid = await started();
    const socket = connect(addressOf(place.folders).socketFile);
    await once(socket, 'connect');
    socket.write('{"kind":\n');
    assert.equal(await text(socket), '{"kind":"declined"}\n');
    const { status, stdout, stderr } = runCli(place, ['hook', 'claude'], 'nonsense');
    assert.deepEqual([status, stdout], [0, '{}\n']);
    assert.match(stderr, /Expected the host’s event/);
    assert.equal(await started(), pid);
    assert.equal(turnsOf(place).length, 2);
  });

  it('listens only in a folder that is the user’s alone', async () => {
    await started();
    const address = addressOf(place.folders);
    assert.deepEqual(
      [address.folder, address.socketFile].map((path) => statSync(path).mode & 0o777),
      [0o700, 0o600],
    );
    assert.ok(addressOf({ cache: '/long'.repeat(50) }).socketFile.length < 100);
    chmodSync(place.workspace, 0o755);
    chmodSync(place.home, 0o700);
    place.link('link', '~');
    const verdicts = [place.home, place.workspace, place.path('link')].map((folder) =>
      isPrivate({ ...address, folder }),
    );
    assert.deepEqual(verdicts, [true, false, false]);
  });
});
