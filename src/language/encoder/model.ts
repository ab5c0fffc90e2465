import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { quietly } from '../../base/errors';

export interface ModelFile {
  /** From the model's folder, and from its repository. */
  path: string;
  bytes: number;
  sha256: string;
}

/** The ranker's weights were fitted to these exact files, so no others will do. */
export const MODEL = {
  repository: 'Xenova/all-MiniLM-L6-v2',
  revision: '751bff37182d3f1213fa05d7196b954e230abad9',
  dimensions: 384,
  files: {
    tokenizer: {
      path: 'tokenizer.json',
      bytes: 711_661,
      sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
    },
    tokenizerConfig: {
      path: 'tokenizer_config.json',
      bytes: 366,
      sha256: '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
    },
    network: {
      path: 'onnx/model_quantized.onnx',
      bytes: 22_972_370,
      sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
    },
  },
  /** Each token costs about a millisecond, which a request waits for and a passage pays once. */
  requestTokens: 48,
  passageTokens: 128,
} as const;

export const MODEL_FILES: readonly ModelFile[] = Object.values(MODEL.files);

/** Changes whenever the model's files do. Undefined unless all of them are there in full. */
export function modelStamp(folder: string): string | undefined {
  try {
    const stats = MODEL_FILES.map(({ path }) => statSync(join(folder, path)));
    const isWhole = stats.every(({ size }, at) => size === MODEL_FILES[at]!.bytes);
    return isWhole ? stats.map(({ ctimeMs }) => ctimeMs).join() : undefined;
  } catch {
    return undefined;
  }
}

export function isIntact(file: ModelFile, content: Uint8Array): boolean {
  return createHash('sha256').update(content).digest('hex') === file.sha256;
}

export function isInstalled(folder: string, file: ModelFile): boolean {
  return quietly(() => isIntact(file, readFileSync(join(folder, file.path)))) ?? false;
}

/** The paths that are missing, cut or overwritten. None where the model has never been installed. */
export function damagedModelFiles(folder: string): string[] {
  const pathOf = ({ path }: ModelFile): string => join(folder, path);
  if (!MODEL_FILES.map(pathOf).some(existsSync)) return [];
  return MODEL_FILES.filter((file) => !isInstalled(folder, file)).map(pathOf);
}
