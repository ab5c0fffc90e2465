import assert from 'node:assert/strict';
import { call, eventually, skillsIn, useEditor } from '../support/editor';
import { skill } from '../support/scratch';

const triggered = (name: string) => skill(name, `Handles ${name}.`, { frontMatter: { triggers: [name] } });

describe('other kinds of window', () => {
  const editor = useEditor({
    files: {
      'skills/pottery/SKILL.md': triggered('pottery'),
      '~/second/skills/weaving/SKILL.md': triggered('weaving'),
      '~/second/loom.txt': 'warp and weft',
      '~/.claude/skills/haiku/SKILL.md': triggered('haiku'),
      '~/both.code-workspace': { folders: [{ path: '../workspace' }, { path: 'second' }] },
    },
  });
  const routed = async (request: string) => {
    await editor().chat.ask(`@router ${request}`);
    return skillsIn(editor().model.last);
  };

  it('routes to the skills of every folder of a workspace, and reads in each', async () => {
    await editor().restart({ workspace: editor().path('~/both.code-workspace') });
    assert.deepEqual([await routed('pottery'), await routed('weaving')], [['pottery'], ['weaving']]);
    editor().model.reply(call('router_read_file', { path: 'second/loom.txt' }));
    await routed('weaving');
    assert.deepEqual(editor().model.last.toolResults, ['warp and weft']);
  });

  it('routes to personal skills with no folder open, and says that it can read no file', async () => {
    await editor().restart({ ew: 'true' });
    assert.deepEqual([await routed('pottery'), await routed('haiku')], [[], ['haiku']]);
    editor().model.reply(call('router_read_file', { path: 'loom.txt' }));
    await routed('haiku');
    assert.deepEqual(editor().model.last.toolResults, ['No folder is open.']);
    const registry = (await editor().sidebar()).getByRole('region', { name: 'Registry' });
    await eventually(async () => assert.match(await registry.innerText(), /1 skill/));
  });
});
