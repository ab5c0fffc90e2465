import { uniq } from 'es-toolkit';
import { counted, listed, oneLine } from '../../base/wording';
import type { FileChange } from './changes';
import { printed } from './editing/settingsFile';
import type { SetupHost } from './host';

// What set-up tells the user, before and after.

const MOST_SHOWN_LINES = 80;
const MOST_NAMED_KEYS = 3;

/** Undefined for no change. `runtime` is the folder that the command line would be copied to. */
export function previewOf(all: readonly FileChange[], runtime?: string): string | undefined {
  const changes = all.filter(({ before, after }) => before !== after);
  if (changes.length === 0) return undefined;
  const copying = runtime === undefined ? [] : [`Copy the command line to ${oneLine(runtime)}`];
  return [[...changes.map(summaryOf), ...copying].join('\n'), ...changes.flatMap(additionsOf)].join('\n\n');
}

export function notesOn(change: FileChange, adapters: readonly SetupHost[]): string[] {
  const { path, kept } = change;
  const rest = kept.length - MOST_NAMED_KEYS;
  const keys = [...kept.slice(0, MOST_NAMED_KEYS), ...(rest > 0 ? [`${rest} more`] : [])];
  return [
    ...(kept.length > 0 ? [`${path} keeps its own value for ${listed(keys)}.`] : []),
    ...uniq(adapters).flatMap((adapter) => adapter.noteOn?.(change) ?? []),
  ].map(oneLine);
}

function summaryOf({ path, edits, before, after }: FileChange): string {
  if (after === undefined) return `Delete ${oneLine(path)}`;
  if (edits.every(({ verb }) => verb === 'remove'))
    return `Take the router’s entries out of ${oneLine(path)}`;
  return `${before === undefined ? 'Create' : 'Add to'} ${oneLine(path)}`;
}

function additionsOf({ path, edits }: FileChange): string[] {
  const additions = edits.filter(({ verb }) => verb === 'add' && !path.endsWith('.context-router'));
  const lines = additions.flatMap(({ settings }) => printed(path, settings).split('\n'));
  const rest = lines.length - MOST_SHOWN_LINES;
  const shown = [
    ...lines.slice(0, MOST_SHOWN_LINES),
    ...(rest > 0 ? [`… and ${counted(rest, 'more line')}`] : []),
  ];
  return lines.length === 0 ? [] : [[`In ${oneLine(path)}:`, ...shown.map((line) => `  ${line}`)].join('\n')];
}
