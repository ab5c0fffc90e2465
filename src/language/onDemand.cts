/* eslint-disable @typescript-eslint/no-require-imports */
import type * as Tokenizer from 'gpt-tokenizer/encoding/cl100k_base';
import type * as Tables from './tables';

// Each is a bundle of its own, larger than all the code. Only CommonJS can load one on demand without waiting.
export = {
  tokenizer: (): typeof Tokenizer => require('gpt-tokenizer/encoding/cl100k_base') as typeof Tokenizer,
  tables: (): typeof Tables => require('./tables') as typeof Tables,
};
