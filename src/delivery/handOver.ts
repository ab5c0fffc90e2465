import { oneLine } from '../base/wording';
import type { Entry } from '../library/types';
import type { HookHost } from './host';

export function nameIn({ name: host }: HookHost, { hostNames, name }: Entry): string {
  return hostNames[host] ?? name;
}

/** What to tell the model in place of a skill's text, if the host has that skill and must run it itself. */
export function handOverOf({ name: host, skillTool }: HookHost, entry: Entry): string | undefined {
  const name = entry.hostNames[host];
  if (!entry.needsHost || skillTool === undefined || name === undefined) return undefined;
  return oneLine(
    entry.manualOnly
      ? `Only the user can run the skill ${name}, by typing /${name}.`
      : `Run the skill ${name} with the ${skillTool} tool rather than reading its file. If that tool does not know it yet, first open the file that the request names.`,
  );
}
