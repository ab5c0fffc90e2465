import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { env, InferenceSession, Tensor } from 'onnxruntime-web/wasm';
import { isIntact, MODEL, type ModelFile } from './model';

/** Gives a text's meaning as a vector of length 1. */
export type Embed = (text: string, mostTokens: number) => Promise<Float32Array>;

/** No token is longer on average, so the tokenizer never reads a long text in vain. */
const CHARACTERS_PER_TOKEN = 10;

export async function loadEmbedder(modelFolder: string, runtimeFolder: string): Promise<Embed> {
  const read = (file: ModelFile): Buffer => {
    const content = readFileSync(join(modelFolder, file.path));
    if (!isIntact(file, content)) throw new Error(`${file.path} is damaged.`);
    return content;
  };
  const readJson = (file: ModelFile): object => JSON.parse(read(file).toString()) as object;
  const tokenizer = new Tokenizer(readJson(MODEL.files.tokenizer), readJson(MODEL.files.tokenizerConfig));
  env.wasm.numThreads = 1;
  const runtime = readFileSync(join(runtimeFolder, 'ort-wasm-simd-threaded.wasm'));
  const network = read(MODEL.files.network);
  env.wasm.wasmBinary = runtime;
  // Optimising the graph takes longer than it saves.
  const session = await InferenceSession.create(network, { graphOptimizationLevel: 'disabled' });
  // The runtime has made its own copies, but would keep these 38 MB too.
  structuredClone(null, { transfer: [runtime.buffer, network.buffer] as ArrayBuffer[] });

  return async (text, mostTokens) => {
    const all = tokenizer.encode(text.slice(0, mostTokens * CHARACTERS_PER_TOKEN)).ids;
    const ids = all.length > mostTokens ? [...all.slice(0, mostTokens - 1), all.at(-1)!] : all;
    const row = (values: number[]): Tensor =>
      new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
    const output = await session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      token_type_ids: row(ids.map(() => 0)),
    });
    return meanDirection(output.last_hidden_state!.data as Float32Array);
  };
}

function meanDirection(tokenVectors: Float32Array): Float32Array {
  const sum = new Float32Array(MODEL.dimensions);
  for (let at = 0; at < tokenVectors.length; at++) sum[at % MODEL.dimensions]! += tokenVectors[at]!;
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}
