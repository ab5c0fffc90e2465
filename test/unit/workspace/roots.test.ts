import assert from 'node:assert/strict';
import { ROOTS } from '../../../src/hosts/rules';
import { scratch } from '../../support/scratch';

describe('the project around a folder', () => {
  const cases: [start: string, marks: string[], root: string][] = [
    ['src/x', ['.context-router.yml', 'src/skills/index.ts'], '.'],
    ['pkg/src', ['.git/HEAD', 'pkg/.github/CODEOWNERS'], '.'],
    ['pkg/src', ['.git/HEAD', 'pkg/.context-router.yaml'], 'pkg'],
    ['.claude/skills/release', ['.claude/skills/release/SKILL.md'], '.'],
    ['pkg/src', ['.git/HEAD', 'pkg/.claude/skills/a/SKILL.md'], 'pkg'],
    ['pkg', ['.git/HEAD', 'pkg/skills/team/a/SKILL.md'], 'pkg'],
    ['src', ['.github/CODEOWNERS'], '.'],
    ['src', ['skills/release/SKILL.md'], '.'],
    ['~/notes/src', ['~/.git/HEAD', '~/notes/skills/a/SKILL.md'], '~/notes'],
  ];
  for (const [start, marks, root] of cases) {
    it(`is ${root} from ${start}, with ${marks.join(' and ')}`, () => {
      const place = scratch(Object.fromEntries(marks.map((mark) => [mark, ''])));
      const linkedHome = place.link('../linked-home', '~').path('../linked-home');
      assert.equal(ROOTS.projectAround(place.path(start), linkedHome), place.path(root));
    });
  }
});
