import type { UserFolders } from '../../base/userFolders';
import type { HookHost } from '../../delivery/host';

/** A skill that a transcript shows in use. */
export interface Invocation {
  /** As the host calls it, or the name of its folder. */
  name: string;
  by: 'user' | 'model';
}

export type Happening =
  /** `id` is the same in every fork that has copied the prompt. Without one, a prompt goes by its place in its lineage. */
  | { kind: 'prompt'; id?: string; text: string; cwd?: string; command?: string }
  | ({ kind: 'invocation' } & Invocation)
  /** The host dropped the text that the conversation held. */
  | { kind: 'compaction' };

export interface Lineage {
  id: string;
  repeats?: string;
}

/** A host's transcripts, which are JSON lines. No host documents them, so what is unclear is passed over. */
export interface TranscriptFormat {
  folders: (folders: UserFolders) => string[];
  /** Whether a line shows that the file is of this format. */
  owns: (line: unknown) => boolean;
  /** The conversation's id and, for a fork that starts with a copy of another, that one's. */
  lineageIn?: (line: unknown) => Lineage | undefined;
  /** Most of a transcript is tool output. Only a line that matches this is parsed. */
  telling: RegExp;
  /** A reader for one file, which takes its lines in order. */
  reader: () => (line: unknown) => Happening[];
}

/** Tags after which hosts go on in plain words. */
const HOST_TAG =
  /^(?:<(?:task-notification|teammate-message|system-reminder|local-command-\w+|bash-\w+)[\s>]|\[Request interrupted)/;
/** Whatever else hosts and editors add is wrapped whole, in a tag such as `<ide_selection>`. */
const WRAPPED = /^<([a-z]+[-_][\w-]+|channel)[\s>][^]*<\/\1>$/;

export function isMachineMade(text: string): boolean {
  return HOST_TAG.test(text.trim()) || WRAPPED.test(text.trim());
}

/** What `replay` needs to know of a host. */
export interface ReplayHost extends HookHost {
  transcripts?: TranscriptFormat;
}
