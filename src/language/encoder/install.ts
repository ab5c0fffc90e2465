import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { sumBy } from 'es-toolkit';
import type { OnProgress } from '../../base/deadline';
import { messageOf, Refusal } from '../../base/errors';
import { writeAtomically } from '../../base/files';
import { isInstalled, isIntact, MODEL, MODEL_FILES, type ModelFile } from './model';

export const MODEL_BYTES = sumBy(MODEL_FILES, ({ bytes }) => bytes);

const TOO_MANY_REQUESTS = 429;
/** The hub counts requests over five minutes. */
const LONGEST_WAIT_SECONDS = 300;
const RETRIES = 2;
const FIRST_PAUSE_MS = 250;

export interface InstallOptions {
  /** In bytes. */
  onProgress?: OnProgress;
  signal?: AbortSignal;
  /** The Hugging Face hub, or a mirror of it. */
  endpoint?: string;
}

/** Fetches the files that are missing or damaged. Each is written only once its checksum has been verified. */
export async function installModel(folder: string, options: InstallOptions = {}): Promise<void> {
  const { onProgress, signal, endpoint = process.env.HF_ENDPOINT || 'https://huggingface.co' } = options;
  const repository = `${endpoint.replace(/\/+$/, '')}/${MODEL.repository}/resolve/${MODEL.revision}`;
  let done = 0;
  for (const file of MODEL_FILES) {
    const path = join(folder, file.path);
    const report = (bytes: number): void => onProgress?.(done + bytes, MODEL_BYTES);
    try {
      if (!isInstalled(folder, file))
        writeAtomically(path, await download(`${repository}/${file.path}`, file, report, signal));
    } catch (error) {
      signal?.throwIfAborted();
      const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error) || messageOf(error);
      throw new Refusal(
        `Could not install ${file.path} from ${endpoint}: ${cause}. Routing goes on by words.`,
      );
    }
    report(file.bytes);
    done += file.bytes;
  }
}

/** Goes through the proxy that the environment names, and tries again after a fault that may pass. */
async function download(
  url: string,
  file: ModelFile,
  onProgress: (bytes: number) => void,
  signal?: AbortSignal,
): Promise<Buffer> {
  const [{ EnvHttpProxyAgent, fetch }, { default: retry, AbortError }] = await Promise.all([
    import('undici'),
    import('p-retry'),
  ]);
  const dispatcher = new EnvHttpProxyAgent();
  const attempt = async (): Promise<Buffer> => {
    const { ok, status, headers, body } = await fetch(url, { signal, dispatcher });
    if (ok && body) return verified(body, file, onProgress);
    if (status === TOO_MANY_REQUESTS) await pause(secondsToWait(headers) * 1000, undefined, { signal });
    const failure = new Error(`the server answered ${status}`);
    throw status >= 500 || status === TOO_MANY_REQUESTS ? failure : new AbortError(failure);
  };
  try {
    return await retry(attempt, { retries: RETRIES, minTimeout: FIRST_PAUSE_MS, signal });
  } finally {
    await dispatcher.destroy();
  }
}

/** The hub says when its limit ends in `RateLimit`, and a proxy may use `Retry-After`. */
function secondsToWait(headers: Pick<Headers, 'get'>): number {
  const seconds = /\bt=(\d+)/.exec(headers.get('ratelimit') ?? '')?.[1] ?? headers.get('retry-after');
  return Math.min(Number(seconds) || 0, LONGEST_WAIT_SECONDS);
}

async function verified(
  body: AsyncIterable<Uint8Array>,
  file: ModelFile,
  onProgress: (bytes: number) => void,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let received = 0;
  for await (const chunk of body) {
    received += chunk.length;
    if (received > file.bytes) throw new Error('it is larger than expected');
    chunks.push(chunk);
    onProgress(received);
  }
  const content = Buffer.concat(chunks);
  if (!isIntact(file, content)) throw new Error('its checksum is wrong');
  return content;
}
