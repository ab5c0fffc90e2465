import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import {
  call,
  eventually,
  EXAMPLE_WORKSPACE,
  fail,
  hang,
  mcpToolsIn,
  type ModelRequest,
  skillsIn,
  useEditor,
} from '../support/editor';

const COMPLEX = '@router Build a dashboard with users, data visualization and export';
const STEPS = [
  { title: 'User table', agent: 'data-engineer', task: 'Write the migration for the user table.' },
  { title: 'Dashboard screen', agent: 'frontend-developer', task: 'Redesign the card for the dashboard.' },
  {
    title: 'Export endpoint',
    agent: 'backend-developer',
    task: 'Serve the export, as in the open pull request.',
  },
];
const PLAN = JSON.stringify({ steps: STEPS });
const CONFIG = {
  skills: [
    { name: 'database-migration', triggers: ['migration'], mcp_tools: ['postgres/run_query'] },
    { name: 'design-system', triggers: ['redesign'], mcp_tools: ['figma/get_design'] },
    { name: 'pr-review', triggers: ['pull request'], mcp_tools: ['github/pull_request_read'] },
  ],
  dispatch: {
    routes: {
      billing: {
        triggers: ['refund'],
        agent: 'backend-developer',
        optional_agents: ['security-auditor'],
        docs: ['docs/billing.md'],
      },
    },
  },
};

const agentIn = ({ text }: ModelRequest) => /<agent name="([^"]+)"/.exec(text)?.[1];
const isFor = (agent: string) => (request: ModelRequest) => agentIn(request) === agent;

describe('agent dispatch in the editor', () => {
  const editor = useEditor({
    copy: EXAMPLE_WORKSPACE,
    files: { '.context-router.yml': stringify(CONFIG) },
    mcpServers: ['github', 'figma', 'postgres'],
  });
  beforeEach(() => editor().chat.newChat());

  it('hands a request to its agent, and buttons run it with another or with none', async () => {
    const { chat, model } = editor();
    assert.match(await chat.ask('@router add refunds'), /Handing this to backend-developer/);
    assert.equal(agentIn(model.last), 'backend-developer');
    assert.match(model.last.text, /Amounts are whole cents/);
    assert.ok(model.last.toolNames.includes('router_edit_file'));
    await editor().screenshot('dispatch.png');

    await chat.choose('Run with security-auditor');
    assert.equal(agentIn(model.last), 'security-auditor');
    assert.match(model.last.messages.at(-1)!.text, /add refunds$/);
    assert.ok(!model.last.toolNames.includes('router_edit_file'));

    await chat.choose('Run without security-auditor');
    assert.equal(agentIn(model.last), undefined);
  });

  it('shows the dispatch in /explain and /why', async () => {
    const { chat } = editor();
    await chat.ask('@router Fix this error in login.ts');
    assert.match(
      await chat.ask('@router /explain'),
      /Route debugging \d+% · debugger dispatched[^]*strength \d+/,
    );
    assert.match(await chat.ask('@router /why debugger'), /Dispatched/);
  });

  it('runs three sub-agents with their own skills and tools, and keeps two where one fails', async () => {
    const { chat, model } = editor();
    model.reply(PLAN, 'The table and the screen fit together.');
    assert.match(await chat.ask(COMPLEX), /User table[^]*Dashboard screen[^]*Export endpoint/);
    assert.equal(model.requests.length, 1);
    await editor().screenshot('plan.png');

    // The first sub-agent answers only once the last has started, so they must run side by side.
    let lastStarted = () => {};
    const allStarted = new Promise<void>((resolve) => (lastStarted = resolve));
    model.when(isFor('data-engineer'), [allStarted, 'The table is ready.']);
    model.when(
      isFor('frontend-developer'),
      call('router_edit_file', { path: 'src/Card.jsx', newText: 'card' }),
      'The card is ready.',
    );
    model.when(isFor('backend-developer'), () => (lastStarted(), fail('The connection dropped.')));
    await chat.startingTurn(() => chat.click('Run this plan'));
    await chat.allow();
    const answer = await chat.answer();
    await editor().screenshot('sub-agents.png');

    const given = STEPS.map(({ agent }) => model.requests.find(isFor(agent))!);
    assert.deepEqual(
      given.map((request) => [skillsIn(request), mcpToolsIn(request)]),
      [
        [['database-migration'], ['mcp_postgres_run_query']],
        [['design-system'], ['mcp_figma_get_design']],
        [['pr-review'], ['mcp_github_pull_request_read']],
      ],
    );
    assert.match(
      answer,
      /2 of 3 steps done · not done: .+\s+The table and the screen fit[^]*Loaded .*design-system \(for a step\)/,
    );
    const whole = await chat.unfolded();
    for (const part of [/The table is ready/, /The card is ready/, /Not done\..*The connection dropped/])
      assert.match(whole, part);
    assert.match(model.last.text, /The table is ready[^]*The card is ready[^]*status="not done/);
    assert.equal(editor().read('src/Card.jsx'), 'card');

    for (const command of ['/why design-system', '/audit', '/history', '/budget'])
      assert.match(await chat.ask(`@router ${command}`), /Loaded: step|design-system/, command);

    model.reset();
    model.when(isFor('backend-developer'), 'The export is ready.');
    assert.match(await chat.ask('@router retry the failed step'), /3 of 3 steps done/);
    assert.deepEqual(model.requests.map(agentIn), ['backend-developer', undefined]);
  });

  it('counts neither a declined step nor an empty one as done, and holds back what needs them', async () => {
    const { chat, model } = editor();
    const steps = [...STEPS, { title: 'Docs', agent: null, task: 'Describe the card.', after: [2] }];
    model.reply(JSON.stringify({ steps }));
    await chat.ask(COMPLEX);
    model.when(isFor('data-engineer'), 'The table is ready.');
    model.when(
      isFor('frontend-developer'),
      call('router_edit_file', { path: 'src/Skipped.jsx', newText: 'x' }),
      'All done!',
    );
    model.when(isFor('backend-developer'), ' ');
    await chat.send('@router approved');
    await chat.skip();
    assert.match(
      await chat.answer(),
      /1 of 4 steps done · not done: Dashboard screen, Export endpoint and Docs/,
    );
    assert.ok(!model.requests.some(({ messages }) => messages.at(-1)!.text.endsWith('Describe the card.')));
    assert.ok((await chat.buttons()).includes('Run the steps that are left'));
  });

  it('has a plan changed as the user says, and says so when a new request sets it aside', async () => {
    const { chat, model } = editor();
    model.reply(PLAN, JSON.stringify({ steps: STEPS.slice(0, 2) }));
    await chat.ask(COMPLEX);
    assert.doesNotMatch(await chat.ask('@router yes but skip the export'), /Export endpoint/);
    assert.match(model.last.text, /You proposed this plan.*Export endpoint[^]*skip the export/);
    assert.match(await chat.ask('@router what time is it?'), /The plan above waits/);
    assert.match(await chat.choose('Run the waiting plan'), /2 of 2 steps done/);
  });

  it('takes “yes” for the button, and keeps finished reports when it is stopped', async () => {
    const { chat, model } = editor();
    model.reply(PLAN);
    await chat.ask(COMPLEX);
    model.when(isFor('data-engineer'), 'The table is ready.');
    model.reply(hang, hang);
    await chat.send('@router yes, go ahead');
    await eventually(async () => (await chat.text()).includes('The table is ready'));
    assert.match(await chat.cancel(), /The table is ready/);
    assert.equal(model.requests.length, 4);

    model.reset();
    assert.match(await chat.ask('@router continue'), /3 of 3 steps done/);
    assert.ok(!model.requests.some(isFor('data-engineer')));
  });

  it('gives the request to the primary agent where the plan is malformed', async () => {
    const { chat, model } = editor();
    model.reply('First I would build the table.', 'Built it alone.');
    assert.match(
      await chat.ask(COMPLEX),
      /plan was malformed[^]*frontend-developer takes the whole request[^]*Built it alone/,
    );
    assert.equal(agentIn(model.last), 'frontend-developer');
  });

  it('answers with no agent where the user declines the plan', async () => {
    const { chat, model } = editor();
    model.reply(PLAN, 'Built it alone.');
    await chat.ask(COMPLEX);
    assert.match(await chat.choose('Run without agents'), /Built it alone/);
    assert.deepEqual(model.requests.map(agentIn), [undefined, undefined]);
  });
});
