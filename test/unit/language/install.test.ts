import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import { Refusal } from '../../../src/base/errors';
import { installModel, MODEL_BYTES } from '../../../src/language/encoder/install';
import { MODEL, modelStamp } from '../../../src/language/encoder/model';
import { needsModel } from '../../support/embeddingModel';
import { CLI } from '../../support/hooks';
import { type Reply, useModelHub } from '../../support/modelHub';
import { scratch } from '../../support/scratch';

const { bytes } = MODEL.files.tokenizer;

describe('installing the embedding model', () => {
  const hub = useModelHub();
  const failures: [string, Reply, RegExp][] = [
    ['is refused', (_, response) => response.writeHead(403).end(), /answered 403/],
    ['is corrupt', (_, response) => response.end(Buffer.alloc(bytes)), /checksum is wrong/],
    ['is too long', (_, response) => response.end(Buffer.alloc(bytes + 1)), /larger than expected/],
    ['breaks off', (_, response) => response.write('{', () => response.destroy()), /tokenizer\.json/],
  ];
  for (const [what, reply, cause] of failures) {
    it(`names the cause and writes nothing when a download ${what}`, async () => {
      const folder = scratch().path('model');
      hub.reply = reply;
      await assert.rejects(
        installModel(folder, hub),
        (error) => error instanceof Refusal && cause.test(error.message),
      );
      assert.equal(existsSync(folder), false);
    });
  }

  it('waits for as long as a rate limit says, and can be cancelled meanwhile', async () => {
    hub.reply = (_, response) => response.writeHead(429, { RateLimit: '"resolvers";r=0;t=60' }).end();
    const options = { ...hub, signal: AbortSignal.timeout(1_500) };
    await assert.rejects(installModel(scratch().path('model'), options), { name: 'TimeoutError' });
    assert.equal(hub.asked.length, 1);
  });

  it('stops when it is cancelled', async () => {
    const cancel = new AbortController();
    hub.reply = (_, response) => response.write('{');
    const options = { ...hub, signal: cancel.signal, onProgress: () => cancel.abort() };
    await assert.rejects(installModel(scratch().path('model'), options), { name: 'AbortError' });
  });

  describe('from a whole copy', () => {
    needsModel();

    it('tries again after a passing fault', async () => {
      const serve = hub.reply;
      hub.reply = (path, response) =>
        hub.asked.length === 1 ? response.writeHead(503).end() : serve(path, response);
      const folder = scratch().path('model');
      await installModel(folder, hub);
      assert.ok(modelStamp(folder));
    });

    it('goes through the proxy that the environment names', async () => {
      const hubUrl = new URL(hub.endpoint);
      const tunnels: unknown[] = [];
      const proxy = createServer().on('connect', ({ url }, client) => {
        tunnels.push(url);
        client.write('HTTP/1.1 200 OK\r\n\r\n');
        pipeline(client, connect(Number(hubUrl.port), hubUrl.hostname), client, () => {});
      });
      await once(proxy.listen(0, '127.0.0.1'), 'listening');
      const place = scratch();
      const HTTP_PROXY = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
      const env = { ...place.env, HF_ENDPOINT: hub.endpoint, HTTP_PROXY };
      await promisify(execFile)(process.execPath, [CLI, 'model', 'install'], { env }).finally(() =>
        proxy.close(),
      );
      assert.ok(modelStamp(place.folders.model));
      assert.deepEqual(new Set(tunnels), new Set([hubUrl.host]));
    });

    it('reports progress, and later fetches only what is damaged', async () => {
      const place = scratch();
      let progress: number[] = [];
      await installModel(place.path('model'), { ...hub, onProgress: (...latest) => (progress = latest) });
      assert.deepEqual(progress, [MODEL_BYTES, MODEL_BYTES]);
      assert.ok(modelStamp(place.path('model')));

      place.write({ 'model/tokenizer.json': Buffer.alloc(bytes) });
      hub.asked = [];
      await installModel(place.path('model'), hub);
      assert.deepEqual(hub.asked, ['tokenizer.json']);
    });
  });
});
