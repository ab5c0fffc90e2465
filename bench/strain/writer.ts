// Writes pins, config edits and journal entries without a pause, and prints the name of each once it is complete.
import { writeSync } from 'node:fs';
import { userFolders } from '../../src/base/userFolders';
import { editConfigFile } from '../../src/library/config/edit';
import { SessionStore } from '../../src/state/store';

const writer = process.argv[2];
const store = new SessionStore(userFolders().state, [process.cwd()]);

async function write(): Promise<void> {
  for (let count = 0; count < 20; count++) {
    const name = `${writer}-${count}`;
    await store.changePins((pins) => [...pins, { name, level: 1 }]);
    await editConfigFile('.context-router.yml', [{ kind: 'add', keys: ['exclude'], item: name }]);
    store.record({
      version: 1,
      type: 'action',
      at: Date.now(),
      action: 'load',
      skills: [{ name, tokens: 0 }],
    });
    writeSync(1, `${name}\n`);
  }
}

void write();
