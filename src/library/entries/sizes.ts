import { appendFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { sumBy } from 'es-toolkit';
import { quietly } from '../../base/errors';
import { countTokens } from '../../language/tokens';
import type { Size } from '../types';
import { readBody } from './content';
import type { EntryFacts } from './facts';
import { coreOf } from './levels';
import { digestOfEntry } from './parse';

const LINE = /^(\w+) (\d+) (\d+);$/gm;
const MOST_STORED = 100_000;
/** For a file that cannot be read any more, and so will not be loaded either. */
const CHARACTERS_PER_TOKEN = 4;

/** Counting tokens would be most of a scan. So an entry is counted when first asked, and the count is kept by content. */
export class Sizes {
  private stored?: Map<string, Size>;

  constructor(private readonly path: string) {}

  of(path: string, facts: EntryFacts): Size {
    return new SizeOnDemand(this, path, facts);
  }

  measure(path: string, { digest, description, characters }: EntryFacts): Size {
    const known = (this.stored ??= this.read()).get(digest);
    if (known) return known;
    const body = quietly(() => readBody(path));
    const guess = Math.ceil(characters / CHARACTERS_PER_TOKEN);
    if (body === undefined) return { tokens: guess, coreTokens: guess };
    const size = { tokens: tokensIn(body), coreTokens: tokensIn(coreOf(description, body)) };
    // The file may have changed since the scan, so the count goes by what was read.
    const key = digestOfEntry(description, body);
    this.stored.set(key, size);
    quietly(() => {
      mkdirSync(dirname(this.path), { recursive: true });
      appendFileSync(this.path, `${key} ${size.tokens} ${size.coreTokens};\n`);
    });
    return size;
  }

  private read(): Map<string, Size> {
    const lines = [...(quietly(() => readFileSync(this.path, 'utf8')) ?? '').matchAll(LINE)];
    if (lines.length > MOST_STORED) quietly(() => rmSync(this.path));
    return new Map(
      lines.map(([, key, all, core]) => [key!, { tokens: Number(all), coreTokens: Number(core) }]),
    );
  }
}

class SizeOnDemand implements Size {
  private size?: Size;

  constructor(
    private readonly sizes: Sizes,
    private readonly path: string,
    private readonly facts: EntryFacts,
  ) {}

  get tokens(): number {
    return (this.size ??= this.sizes.measure(this.path, this.facts)).tokens;
  }

  get coreTokens(): number {
    return (this.size ??= this.sizes.measure(this.path, this.facts)).coreTokens;
  }
}

function tokensIn(text: string): number {
  return sumBy(text.split(/^(?=#)/m), countTokens);
}
