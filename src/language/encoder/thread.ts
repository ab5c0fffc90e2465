import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import type { Embed } from './embedder';

export interface EmbedderFolders {
  modelFolder: string;
  /** Holds `embedder.mjs` and the WebAssembly runtime. */
  runtimeFolder: string;
}

/** The embedder, off the calling thread. It keeps the process alive only while it is at work. */
export class EmbedderThread {
  private readonly worker: Worker;
  private readonly remote: Embed;
  private readonly waiting = new Set<(error: Error) => void>();
  private failure?: Error;

  constructor({ modelFolder, runtimeFolder }: EmbedderFolders) {
    // The runtime's own output must not reach a host that reads ours, and the host's loader flags do not apply.
    this.worker = new Worker(join(runtimeFolder, 'embedder.mjs'), {
      workerData: { modelFolder, runtimeFolder },
      stdout: true,
      stderr: true,
      execArgv: [],
    });
    this.remote = wrap<Embed>(nodeEndpoint(this.worker));
    this.worker.on('error', (error) => this.fail(error));
    this.worker.on('exit', () => this.fail(new Error('The embedder has stopped.')));
  }

  embed(text: string, mostTokens: number): Promise<Float32Array> {
    if (this.failure) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      this.worker.ref();
      void this.remote(text, mostTokens)
        .then(resolve, reject)
        .finally(() => {
          this.waiting.delete(reject);
          if (this.waiting.size === 0) this.worker.unref();
        });
    });
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }

  private fail(error: Error): void {
    this.failure ??= error;
    for (const reject of this.waiting) reject(error);
  }
}
