import axe from 'axe-core';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FrameLocator, Locator } from 'playwright-core';
import { EXAMPLE_WORKSPACE, eventually, useEditor } from '../support/editor';
import { CLI } from '../support/hooks';
import { REAL_HOSTS } from '../support/hosts';
import { skill } from '../support/scratch';

const MARKUP = '<img src=x onerror=alert(1)> [run](command:workbench.action.reloadWindow)';
const OWN_RELEASE = skill('release', 'Publishes the way that we do it.');

describe('the sidebar', () => {
  const editor = useEditor({ mcpServers: ['github'] });
  let page: FrameLocator;
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true }).first();
  const shows = (where: Locator, pattern: RegExp) =>
    eventually(async () => assert.match(await where.innerText(), pattern));
  const pane = async (title: string) => {
    const region = page.getByRole('region', { name: title });
    const heading = region.locator('h2 button');
    if ((await heading.getAttribute('aria-expanded')) === 'false') await heading.click();
    return region;
  };
  const act = async (label: string) => {
    await button(label).focus();
    await button(label).click();
  };
  const hasFocus = (label: string) => page.locator(`:focus[aria-label="${label}"]`).waitFor();
  const search = (words: string) => page.getByRole('textbox', { name: 'Search the registry' }).fill(words);
  /** Routes in the command line's process, and returns the skills that loaded. */
  const routeElsewhere = (request: string): string[] => {
    const args = [CLI, 'route', request, '--session', randomUUID(), '--json'];
    const output = execFileSync(process.execPath, args, { cwd: editor().path(), env: editor().profile.env });
    return JSON.parse(String(output)).skills.map(({ name }) => name);
  };
  beforeEach(async () => {
    await editor().execute('notifications.clearAll');
    page = await editor().sidebar();
  });

  it('says where it looked, and adds the starter skills without replacing one', async () => {
    await shows(
      page.getByRole('region', { name: 'Get started' }),
      /No skills were found[^]*\.github\/skills/,
    );
    editor().write({ '.github/skills/release/notes.txt': 'mine' });
    await button('Add Starter Skills').click();
    await shows(await pane('Registry'), /8 skills/);
    assert.equal(editor().read('.github/skills/release/notes.txt'), 'mine');

    const example = (name: string) => readFileSync(join(EXAMPLE_WORKSPACE, name), 'utf8');
    const copied = ['.context-router.yml', '.github/agents/backend-developer.agent.md', 'docs/billing.md'];
    editor().write({
      ...Object.fromEntries(copied.map((name) => [name, example(name)])),
      '.github/skills/release/SKILL.md': OWN_RELEASE,
    });
    await shows(await pane('Registry'), /9 skills, 1 agent/);
  });

  it('ranks a request as it is typed, with its signals and its agent', async () => {
    await (await pane('Try a request')).locator('h2 button').click();
    await editor().execute('contextRouter.tryRequest');
    await page.locator('vscode-text-field:focus-within').waitFor();
    await editor().page.keyboard.type('review this pull request');
    await shows(await pane('Try a request'), /Would load pr-review[^]*\d+%[^]*trigger “pull request”/);
    await page.getByRole('textbox', { name: 'Request' }).fill('fix the refund on this invoice');
    await shows(await pane('Try a request'), /backend-developer[^]*Route billing/);
    await shows(await pane('History'), /0 turns/);
    assert.deepEqual(editor().model.requests, []);
  });

  it('loads and unloads, and the budget, the tools and the conflict map follow', async () => {
    const tools = await pane('Tools');
    await shows(tools, /starts github with the first chat request[^]*Start or add a server/);
    await editor().chat.ask('@router hello');
    await shows(tools, /Strict gating/);
    await act('Load tailwind-design');
    await shows(await pane('Budget'), /tailwind-design pinned\s+\d+[^]*Reserved\s+31,000/);
    await shows(await pane('Registry'), /css-modules-design\n.*\s+in conflict/);
    const conflicts = await pane('Conflicts');
    await shows(conflicts, /tailwind-design\s+loaded\s+css-modules-design\s+declared/);
    assert.equal(await conflicts.locator('li[data-declared=true]').count(), 1);
    await button('Show as a list').click();
    await shows(conflicts, /tailwind-design \(loaded\) ↔ css-modules-design/);
    await button('Show as a list').click();
    await act('Load css-modules-design');
    await editor().notification('conflicts with the pinned tailwind-design');

    await act('Load pr-review');
    assert.match(await editor().chat.ask('@router /skills'), /Pinned\s+pr-review[^]*tailwind-design/);
    await shows(tools, /pull_request_read\n.*\s+exposed[^]*delete_repository\n.*\s+hidden/);
    await act('Unload pr-review');
    await shows(tools, /0 of \d+ exposed/);
    await editor().execute('contextRouter.reset');
  });

  it('searches, filters, marks manual-only and opens a file', async () => {
    const registry = await pane('Registry');
    const names = () => registry.locator('li .row .name').allInnerTexts();
    await search('TAILWIND utility');
    await eventually(async () => assert.deepEqual(await names(), ['tailwind-design']));
    await search('');
    const filter = async (label: string, option: string) => {
      await page.getByRole('combobox', { name: label }).click();
      await page.getByRole('option', { name: option, exact: true }).click();
    };
    await filter('Kind', 'agent');
    await eventually(async () => assert.deepEqual(await names(), ['backend-developer']));
    await filter('Kind', 'Kind');
    await act('Manual-only: unit-testing');
    await filter('State', 'manual-only');
    await eventually(async () => assert.deepEqual(await names(), ['unit-testing']));
    await act('Open unit-testing');
    await editor().page.getByRole('tab', { name: 'SKILL.md' }).waitFor();
    await editor().execute('workbench.action.closeAllEditors');
    await filter('State', 'State');
  });

  it('shows problems in place, and markup as text', async () => {
    editor().write({
      'skills/binary/SKILL.md': new Uint8Array(2 ** 20 + 1),
      'skills/odd/SKILL.md': skill(MARKUP, MARKUP),
    });
    const registry = await pane('Registry');
    await shows(registry, /limit of 1 MiB.*skills\/binary\/SKILL.md[^]*<img src=x/);
    assert.equal(await page.locator('img, a').count(), 0);
  });

  it('shows another process’s turn live, and learns that it needed nothing', async () => {
    const request = 'what is a diff in a pull request';
    routeElsewhere(request);
    const turn = (await pane('History')).getByRole('group', { name: request });
    await shows(turn, /Loaded pr-review[^]*cli/);
    await shows(editor().page.locator('.statusbar'), /last: pr-review/);
    await turn.getByRole('button', { name: 'Wrong' }).click();
    await editor().quickInput.pick('Nothing');
    await editor().quickInput.waitFor('a request that needs no skill');
    await editor().quickInput.submit();
    await editor().notification('now loads no skill');
    await turn.getByRole('button', { name: 'Wrong', pressed: true }).waitFor();
    assert.deepEqual(routeElsewhere(request), []);
    await shows(await pane('Metrics'), /Accuracy from feedback 0% \(0 of 1\)/);
    await shows(await pane('Most used'), /pr-review 1 of/);
  });

  it('takes a verdict and its lesson back, and counts none that the user backs out of', async () => {
    const request = 'what is a diff in a pull request';
    const wrong = (await pane('History')).getByRole('group', { name: request }).last().getByLabel('Wrong');
    await wrong.click();
    await editor().notification('Took back the verdict');
    assert.deepEqual(routeElsewhere(request), ['pr-review']);

    await wrong.click();
    await editor().quickInput.waitFor('What should have loaded?');
    await editor().quickInput.dismiss();
    await hasFocus('Wrong');
    await shows(await pane('Metrics'), /Accuracy from feedback no data/);
  });

  it('offers the lesson where a skill is loaded by hand after a miss', async () => {
    const request = 'the thing that we do on fridays';
    assert.deepEqual(routeElsewhere(request), []);
    await act('Load release');
    await hasFocus('Unload release');
    await act('Unload release');
    await shows(await pane('History'), /You loaded release after the router missed it/);
    await button('Teach it…').click();
    await editor().quickInput.waitFor('Add an example of release');
    await editor().quickInput.submit();
    await button('Teach it…').waitFor({ state: 'detached' });
    assert.deepEqual(routeElsewhere(request), ['release']);
  });

  it('shows a turn of each host, with its activity and its reason', async () => {
    for (const [at, { name, title, hook }] of REAL_HOSTS.entries()) {
      const request = `review pull request ${at + 1}`;
      const input = JSON.stringify({ ...hook.event(request, name), cwd: editor().path() });
      execFileSync(process.execPath, [CLI, 'hook', name], {
        cwd: editor().path(),
        env: editor().profile.env,
        input,
      });
      const turn = (await pane('History')).getByRole('group', { name: request });
      await shows(turn, new RegExp(`Loaded pr-review[^]*Activity: review[^]*${title.split(' ')[0]}`));
    }
    await page.locator('.timeline + .more').focus();
    await editor().page.keyboard.press('Enter');
    await page.locator('.timeline + .more').waitFor({ state: 'detached' });
    await page.locator('.timeline .stop:focus').waitFor();
  });

  it('says why a sure match would not load, and follows the active file', async () => {
    await editor().execute('contextRouter.load', 'css-modules-design');
    await page.getByRole('textbox', { name: 'Request' }).fill('use the tailwind-design skill');
    const trial = await pane('Try a request');
    await shows(trial, /tailwind-design\s+\d+%\s+Would not load: conflicts with css-modules-design/);
    await editor().openFile('docs/billing.md');
    await shows(trial, /With docs\/billing.md open/);
    await editor().screenshot('sidebar.png');
    await editor().execute('workbench.action.closeAllEditors');
    await editor().execute('contextRouter.reset');
  });

  it('keeps its filters while it is hidden', async () => {
    await page.getByRole('combobox', { name: 'Kind' }).click();
    await page.getByRole('option', { name: 'agent', exact: true }).click();
    await editor().execute('workbench.view.explorer');
    await page.locator('main').waitFor({ state: 'detached' });
    page = await editor().sidebar();
    await shows(await pane('Registry'), /1 of \d+/);
    await page.getByRole('combobox', { name: 'Kind' }).click();
    await page.getByRole('option', { name: 'Kind', exact: true }).click();
    await shows(await pane('Registry'), /pr-review/);
  });

  it('takes an assignment away, and says where the budget is overdrawn or the config at odds', async () => {
    const config = editor().read('.context-router.yml');
    const tools = await pane('Tools');
    await tools.getByRole('button', { name: /^mcp_github_pull_request_read/ }).click();
    await button('Unassign from pr-review').click();
    await editor().notification('no longer assigned to pr-review');
    assert.doesNotMatch(editor().read('.context-router.yml'), /pull_request_read/);

    await editor().execute('contextRouter.load', 'pr-review');
    editor().write({ '.context-router.yml': `${config}budget: { reserved_for_output: 500000 }\n` });
    await shows(await pane('Budget'), /\d tokens over/);
    await (
      await pane('Registry')
    )
      .getByRole('button', { name: /^Show more/ })
      .first()
      .click();
    await shows(await pane('Registry'), /The reserves take up all/);
    editor().write({ '.context-router.yml': config });
    await editor().execute('contextRouter.reset');
  });

  it('offers an example for an unsure load that was right', async () => {
    const request = 'any risky changes here?';
    const config = editor().read('.context-router.yml');
    editor().write({
      '.context-router.yml': config.replace('routing:', 'routing:\n  auto_load_threshold: 100'),
    });
    await editor().execute('contextRouter.rebuild');
    assert.deepEqual(routeElsewhere(request), ['pr-review']);
    await (await pane('History')).getByRole('group', { name: request }).getByLabel('Right').click();
    await editor().quickInput.waitFor('Add an example of pr-review');
    await editor().quickInput.submit('look over this');
    await editor().notification('“look over this” is now an example of pr-review.');
  });

  it('offers a route for requests that keep going unmatched', async () => {
    for (const place of ['cellar', 'garden', 'attic'])
      routeElsewhere(`move our old seismograph to the ${place}`);
    await button('Add a route…').click();
    await editor().quickInput.waitFor('“seismograph”');
    await editor().quickInput.pick('backend-developer (agent)');
    await editor().quickInput.waitFor('Add a route to');
    await editor().quickInput.submit();
    await button('Add a route…').waitFor({ state: 'detached' });
    assert.match(editor().read('.context-router.yml'), /seismograph:\s+triggers: \[seismograph\]/);
  });

  it('opens on a turn’s full log from chat, though it was hidden', async () => {
    await editor().execute('workbench.action.closeSidebar');
    await editor().chat.ask('@router review the diff of the invoice refund');
    await editor().chat.click('Full log');
    await shows(page.locator('.timeline .report'), /Loaded\s+pr-review[^]*Budget[^]*Dispatch[^]*Candidates/i);
  });

  it('moves between rows with the arrow keys', async () => {
    const { keyboard } = editor().page;
    await (await pane('Registry')).locator('.group .stop').first().focus();
    await keyboard.press('ArrowDown');
    await keyboard.press('ArrowRight');
    await shows(page.locator('li:focus-within .details'), /agent · workspace · \w+ · \d+ tokens/);
    await keyboard.press('Tab');
    assert.match((await page.locator(':focus').getAttribute('aria-label'))!, /^Manual-only: /);
  });

  for (const theme of ['Light Modern', 'Default High Contrast', 'Dark Modern']) {
    it(`has no serious accessibility violation in ${theme}`, async () => {
      await editor().evaluate(
        (vscode, name) => vscode.workspace.getConfiguration().update('workbench.colorTheme', name, true),
        theme,
      );
      await page.locator(`body[data-vscode-theme-id$="${theme}"]`).waitFor();
      const frame = await (await page.locator('body').elementHandle())!.ownerFrame();
      await frame!.evaluate(axe.source);
      const { violations } = await frame!.evaluate<axe.AxeResults>('axe.run()');
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      assert.deepEqual(
        serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        [],
      );
    });
  }
});
