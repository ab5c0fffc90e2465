// What the router does on Windows and macOS, as far as Linux can show it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { delimiter } from 'node:path';
import { repositoryAround } from '../../src/base/repository';
import { launchersIn } from '../../src/features/setup/launch';
import { installRuntime } from '../../src/features/setup/runtime';
import { adapterNamed } from '../../src/hosts/table';
import { FolderWatch } from '../../src/library/folderWatch';
import { eventually } from '../support/editor/eventually';
import { CLI, deploy, lastAnswerIn } from '../support/hooks';
import { REAL_HOSTS } from '../support/hosts';
import { POWERSHELL } from '../support/hosts/installation.js';
import { scratch } from '../support/scratch';

function on<T>(platform: string, work: () => T): T {
  const real = process.platform;
  Object.defineProperty(process, 'platform', { value: platform });
  try {
    return work();
  } finally {
    Object.defineProperty(process, 'platform', { value: real });
  }
}

/** The command of the prompt hook, as the host would choose it on Windows. */
function windowsCommandIn(files: object): string {
  const [first] = Object.values(Object.values(files)[0].hooks)[0];
  const hook = first.hooks?.[0] ?? first;
  return hook.powershell ?? hook.commandWindows ?? hook.command;
}

describe('a hook’s command in real PowerShell', () => {
  before(function () {
    if (!existsSync(POWERSHELL) && process.env.CI !== 'true') this.skip();
  });

  for (const host of REAL_HOSTS.filter(({ name }) => name !== 'opencode'))
    for (const isTeam of [false, true])
      it(`of ${host.name}${isTeam ? ' --team' : ''} routes, succeeds without the router, and has no syntax that 5.1 lacks`, () => {
        const place = scratch({ '.claude/skills/deploy/SKILL.md': deploy() });
        const folders = { ...place.folders, data: place.path('~/O’Neil data') };
        const { teamSettings, routingSettings } = adapterNamed(host.name);
        const command = windowsCommandIn(
          on('win32', () => (isTeam ? teamSettings : routingSettings)({ root: place.workspace, folders })),
        );
        const program = (path: string, script: string) =>
          chmodSync(place.write({ [path]: `#!/bin/sh\n${script}\n` }).path(path), 0o755);
        // This stands in for cmd.exe, whose `/c` takes a program with its arguments, or one line.
        program(
          '~/bin/cmd',
          'shift; [ $# = 1 ] && exec sh -c "$(echo "$1" | sed s,nul,/dev/null,)"; "$@" 2>/dev/null; exit 0',
        );
        const run = (script: string) =>
          spawnSync(POWERSHELL, ['-NoProfile', '-NonInteractive', '-Command', script], {
            cwd: place.workspace,
            env: {
              ...place.env,
              PATH: place.path('~/bin') + delimiter + place.env.PATH,
              COMMAND: command,
              DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
              POWERSHELL_TELEMETRY_OPTOUT: '1',
              POWERSHELL_UPDATECHECK: 'Off',
            },
            input: JSON.stringify(host.hook.event('ship it', 'one')),
            encoding: 'utf8',
          });

        const chains = `$t = $null; [void][Management.Automation.Language.Parser]::ParseInput($env:COMMAND, [ref]$t, [ref]$null); ($t | ? Kind -in OrOr, AndAnd).Count`;
        assert.equal(run(chains).stdout.trim(), '0');
        const without = run(command);
        assert.deepEqual([without.status, without.stdout.trim().replace('{}', '')], [0, '']);
        for (const path of ['~/bin/context-router', launchersIn(folders.data).cmd])
          program(path, `exec node '${CLI}' "$@"`);
        assert.match(host.hook.contextIn(lastAnswerIn(run(command).stdout))!, /Text of deploy/);
      });
});

describe('on Windows and macOS', () => {
  it('the launcher leaves the console’s code page as it was', () => {
    const place = scratch();
    const pagesFor = (node: string) => {
      installRuntime('dist', place.folders.data, node);
      return place.read(launchersIn(place.folders.data).cmd).match(/^chcp \S+/gm);
    };
    assert.deepEqual(
      [pagesFor('C:\\node.exe'), pagesFor('C:\\Zoë\\node.exe')],
      [null, ['chcp 65001', 'chcp %page%']],
    );
  });

  it('the home folder is no project, however its path is spelt', () => {
    const place = scratch({ '~/.git/HEAD': '', '~/notes/a.md': '' }).link('../HOME', '~');
    assert.equal(repositoryAround(place.path('../HOME/notes'), place.home), undefined);
  });

  for (const platform of ['darwin', 'win32'])
    it(`a library is watched, on ${platform}`, async () => {
      const place = scratch({ 'skills/a/SKILL.md': '' });
      const watch = on(platform, () => FolderWatch.over(new Set([place.path('skills/a')])))!;
      await eventually(() => assert.ok(place.write({ 'skills/a/SKILL.md': 'edited' }) && watch.hasHeard));
      watch.close();
    });
});
