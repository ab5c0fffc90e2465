import assert from 'node:assert/strict';
import { wordsOf } from '../../src/language/words';
import { eventually, skillsIn, useEditor } from '../support/editor';
import { needsModel } from '../support/embeddingModel';
import { useModelHub } from '../support/modelHub';
import { skill } from '../support/scratch';

const WANTED = skill('sql-tuning', 'Speeds up slow SQL queries with indexes and query plans.');
const PARAPHRASE = 'database lookups take too long, make them faster';

describe('routing by meaning in the editor', () => {
  needsModel();
  const hub = useModelHub();
  const editor = useEditor(() => ({
    env: { HF_ENDPOINT: hub.endpoint },
    files: {
      'skills/sql-tuning/SKILL.md': WANTED,
      'skills/release/SKILL.md': skill('release', 'Deploys a new version and writes its changelog.'),
      'skills/unit-testing/SKILL.md': skill('unit-testing', 'Writes unit tests and raises coverage.'),
    },
  }));

  it('routes a paraphrase that shares no word with its skill, once the model is installed', async () => {
    const { chat, model } = editor();
    const known = wordsOf(WANTED).map(({ stem }) => stem);
    assert.deepEqual(
      wordsOf(PARAPHRASE).filter(({ stem }) => known.includes(stem)),
      [],
    );
    await chat.ask(`@router ${PARAPHRASE}`);
    assert.deepEqual(skillsIn(model.last), []);
    assert.match(await chat.ask('@router /explain'), /not installed/);

    await editor().palette('Context Router: Install Embedding Model');
    await editor().notification('The embedding model is installed');
    await eventually(async () => {
      await chat.ask(`@router ${PARAPHRASE}`);
      assert.deepEqual(skillsIn(model.last), ['sql-tuning']);
    });
    assert.match(await chat.ask('@router /explain'), /similar meaning/);
  });
});
