import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readFaults, recordFault } from '../../../src/state/faults';
import { Journal, MOST_SEGMENTS, SEGMENT_BYTES } from '../../../src/state/journal';
import { routerOver, triggered } from '../../support/router';
import { scratch } from '../../support/scratch';

const feedback = (turnId: string) =>
  ({ version: 1, type: 'feedback', at: 1, turnId, verdict: 'right' }) as const;
const idsIn = (journal: Journal) =>
  journal.read().map((record) => record.type === 'feedback' && record.turnId);
const allTextIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile())
    .map((item) => readFileSync(join(item.parentPath, item.name), 'utf8'))
    .join('\n');

describe('the journal', () => {
  it('loses only a torn line, or one of a later version', () => {
    const journal = new Journal(scratch().path('journal'));
    journal.append(feedback('a'));
    appendFileSync(
      join(journal.folder, '00000001.jsonl'),
      `${JSON.stringify({ ...feedback('x'), version: 2 })}\n{"version":1,"ty`,
    );
    assert.deepEqual(idsIn(journal), ['a']);
    journal.append(feedback('b'));
    assert.deepEqual(idsIn(journal), ['a', 'b']);
  });

  it('shows what another writer appends or clears', () => {
    const folder = scratch().path('journal');
    const [reader, writer] = [new Journal(folder), new Journal(folder)];
    writer.append(feedback('a'));
    assert.deepEqual(idsIn(reader), ['a']);
    writer.clear();
    writer.append(feedback('b'));
    writer.append(feedback('c'));
    assert.deepEqual(idsIn(reader), ['b', 'c']);
  });

  it('stays bounded, and drops the oldest', () => {
    const journal = new Journal(scratch().path('journal'));
    const filler = 'x'.repeat(SEGMENT_BYTES / 4);
    for (let at = 0; at < 60; at++) journal.append(feedback(`${at} ${filler}`));
    const sizes = readdirSync(journal.folder).map((name) => statSync(join(journal.folder, name)).size);
    assert.equal(sizes.length, MOST_SEGMENTS);
    assert.deepEqual(
      idsIn(journal).map((id) => parseInt(id)),
      Array.from({ length: 24 }, (_, at) => 36 + at),
    );
  });
});

describe('what is stored', () => {
  it('is only the start of a request', async () => {
    const { route, store } = await routerOver(triggered('origami'));
    await route(`origami ${'please '.repeat(40)} see secret/plans.txt, and don't use kumquats`);
    assert.match(allTextIn(store.folder), /origami please/);
    assert.doesNotMatch(allTextIn(store.folder), /secret|kumquat/);
  });

  it('is none of it by the setting, though the last turn can still be explained', async () => {
    const { route, store, command } = await routerOver(triggered('origami', { on: 'paper crane' }));
    store.setStoresRequests(false);
    await route('fold a paper crane for plans.txt');
    assert.match(allTextIn(store.folder), /origami/);
    assert.doesNotMatch(allTextIn(store.folder), /crane|plans|fold/);
    assert.match(await command('/explain'), /trigger “paper crane”/);
  });

  it('is cleared by one call, which leaves the pins', async () => {
    const { route, store, command, status } = await routerOver(triggered('origami'));
    await command('/load origami');
    await route('a private matter');
    store.clearHistory();
    assert.deepEqual([status().turns, store.pins().length], [[], 1]);
    assert.doesNotMatch(allTextIn(store.folder), /private/);
  });

  it('is set aside, not overwritten, where it cannot be read', async () => {
    const { store, command } = await routerOver(triggered('origami'));
    await command('/load origami');
    writeFileSync(join(store.folder, 'pins.json'), '{"version":2,"pins":"later"}');
    await command('/load origami');
    assert.match(readFileSync(join(store.folder, 'pins.json.unreadable'), 'utf8'), /later/);
  });

  it('holds each hook fault once', () => {
    const { state } = scratch().folders;
    for (const message of ['first', 'second\nline', 'first']) recordFault(state, 'hook', message);
    assert.deepEqual(
      readFaults(state).map(({ message }) => message),
      ['second line', 'first'],
    );
  });
});
