import assert from 'node:assert/strict';
import { MODEL } from '../../../src/language/encoder/model';
import { VectorCache } from '../../../src/language/encoder/vectorCache';
import { scratch } from '../../support/scratch';

describe('the vector cache', () => {
  it('keeps a library of any size whole, also after a small workspace has written', () => {
    const folder = scratch().folders.cache;
    const passages = Array.from({ length: 31_000 }, (_, at) => `passage ${at}`);
    for (const library of [passages, ['another workspace']]) {
      const writer = new VectorCache(folder);
      for (const passage of library) writer.set(passage, new Float32Array(MODEL.dimensions));
      writer.save();
    }
    const reader = new VectorCache(folder);
    reader.load();
    assert.equal(passages.filter((passage) => !reader.get(passage)).length, 0);
  });
});
