import type * as Tokenizer from 'gpt-tokenizer/encoding/cl100k_base';

// The tokenizer is large, and most runs count nothing. Only CommonJS can load a module on demand without waiting.
// eslint-disable-next-line @typescript-eslint/no-require-imports
export = (): typeof Tokenizer => require('gpt-tokenizer/encoding/cl100k_base') as typeof Tokenizer;
