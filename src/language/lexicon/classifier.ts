import { once, uniq } from 'es-toolkit';
import { hash } from '../words';

/** What a classifier sees of a text: each kind of cue with its weight, and the hashes of its cues. */
export type Cues = { weight: number; hashes: number[] }[];

/** A linear classifier as `npm run fit:activities` writes it. The arrays are in base 64. */
export interface FittedClassifier {
  labels: string[];
  /** The hashes of its cues, ascending, as 32 bits each. */
  cues: string;
  /** A byte for each cue: how rare it is, in tenths of the logarithm. */
  rarities: string;
  /** A signed byte for each cue and label. */
  weights: string;
  /** What one step of a weight is worth. */
  step: number;
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const TOKEN = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}])+|[?!@]`, 'gu');
const FRAGMENT = 4;
const LONGEST_WORD = 20;
/** As a rarity. It keeps a lone common word from being magnified. */
const SHORTEST = 90;

export class Classifier {
  private readonly table = once(() => ({
    cues: new Uint32Array(bytesOf(this.fitted.cues)),
    rarities: new Uint8Array(bytesOf(this.fitted.rarities)),
    weights: new Int8Array(bytesOf(this.fitted.weights)),
  }));

  constructor(private readonly fitted: FittedClassifier) {}

  /** In the order of the labels. */
  logitsOf(cues: Cues): number[] {
    const { labels, step } = this.fitted;
    const { weights } = this.table();
    const logits = labels.map(() => 0);
    for (const { row, value } of this.valuesOf(cues)) {
      for (let label = 0; label < logits.length; label++)
        logits[label]! += value * step * weights[row * labels.length + label]!;
    }
    return logits;
  }

  /** A rare cue counts for more. Each kind has its weight as a whole, so a long text is no louder than a short one. */
  valuesOf(cues: Cues): { row: number; value: number }[] {
    const { rarities } = this.table();
    return cues.flatMap(({ weight, hashes }) => {
      const rows = hashes.map((cue) => this.rowOf(cue)).filter((row) => row >= 0);
      const length = Math.sqrt(rows.reduce((sum, row) => sum + rarities[row]! ** 2, SHORTEST ** 2));
      return rows.map((row) => ({ row, value: (weight * rarities[row]!) / length }));
    });
  }

  private rowOf(cue: number): number {
    const { cues } = this.table();
    let [low, high] = [0, cues.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (cues[middle]! < cue) low = middle + 1;
      else high = middle;
    }
    return cues[low] === cue ? low : -1;
  }
}

export function softmax(logits: readonly number[]): number[] {
  const top = Math.max(...logits);
  const odds = logits.map((logit) => Math.exp(logit - top));
  const total = odds.reduce((sum, each) => sum + each);
  return odds.map((each) => each / total);
}

/** Lower-case words without accents, and single characters of the scripts that are written without spaces. */
export function tokensOf(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f'’]/g, '')
    .normalize('NFC');
  return plain.toLowerCase().replace(/\d+/g, '0').match(TOKEN) ?? [];
}

export function pairsIn(tokens: readonly string[]): string[] {
  return tokens.slice(1).map((token, at) => `${tokens[at]} ${token}`);
}

/** Runs of letters carry a word's sense through typos and endings, in any language. */
export function fragmentsIn(tokens: readonly string[]): string[] {
  const fragments: string[] = [];
  for (const token of tokens) {
    const marked = token.length < FRAGMENT || token.length > LONGEST_WORD ? '' : `<${token}>`;
    for (let at = 0; at + FRAGMENT <= marked.length; at++) fragments.push(marked.slice(at, at + FRAGMENT));
  }
  return fragments;
}

export function cuesOf(kinds: Record<string, readonly [weight: number, cues: readonly string[]]>): Cues {
  return Object.entries(kinds).map(([kind, [weight, cues]]) => {
    const seed = hash(kind);
    return { weight, hashes: uniq(cues.map((cue) => hash(cue, seed))) };
  });
}

function bytesOf(base64: string): ArrayBuffer {
  return new Uint8Array(Buffer.from(base64, 'base64')).buffer;
}
