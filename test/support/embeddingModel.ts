import { userFolders } from '../../src/base/userFolders';
import { modelStamp } from '../../src/language/encoder/model';

export const MODEL_FOLDER = userFolders().model;

/** Skips the enclosing `describe` where the real embedding model is missing. In CI that is a failure. */
export function needsModel() {
  before('find the embedding model', function () {
    if (modelStamp(MODEL_FOLDER)) return;
    const advice = 'These tests need the embedding model: run `node dist/cli.js model install`.';
    if (process.env.CI === 'true') throw new Error(advice);
    console.log(advice);
    this.skip();
  });
}
