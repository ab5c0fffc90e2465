import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { keepNewest, newestFirst } from '../base/cacheFile';
import { quietly } from '../base/errors';
import { withLock } from '../base/files';
import { digestOf, realPathOf } from '../base/paths';
import type { Pin } from '../routing/input';
import {
  type Conversation,
  conversationSchema,
  NEW_CONVERSATION,
  withoutSecrets,
  withoutWords,
} from './conversation';
import { Journal } from './journal';
import { type JournalRecord, redacted, type TurnRecord } from './records';
import { isUnreadable, keepPrivate, readState, setAsidePathOf, writeState } from './stateFile';
import { UndoLog } from './undoLog';

const MOST_CONVERSATIONS = 200;

const pinsSchema = z.object({
  version: z.literal(1),
  pins: z.array(z.object({ name: z.string(), level: z.number() })),
});
const preferencesSchema = z.object({ version: z.literal(1), storeRequests: z.boolean() });

/** One workspace's state on disk, which the editor, the command line and the hooks share. */
export class SessionStore {
  readonly folder: string;
  readonly undoLog: UndoLog;
  readonly journal: Journal;
  private readonly pinsPath: string;
  private readonly preferencesPath: string;
  /** What could not be written still holds for as long as this process lives. */
  private readonly unsaved = new Map<string, Conversation>();
  /** The latest conversation with the words that were not stored, for as long as its file is unchanged. */
  private withWords?: { id: string; stored: string; conversation: Conversation };
  /** This process can explain its latest turn in full, whatever the journal may keep of it. */
  private latest?: TurnRecord;

  /** `onChange` hears of this process's changes. Those of others show only in `folder`. */
  constructor(
    stateFolder: string,
    roots: readonly string[],
    private readonly onChange: () => void = () => {},
  ) {
    keepPrivate(stateFolder);
    // A workspace goes by its first folder.
    const [root] = roots;
    this.folder = join(stateFolder, 'workspaces', root ? digestOf(realPathOf(root) ?? root) : 'no-folder');
    this.journal = new Journal(join(this.folder, 'journal'));
    this.undoLog = new UndoLog(join(this.folder, 'undo.json'));
    this.pinsPath = join(this.folder, 'pins.json');
    this.preferencesPath = join(stateFolder, 'preferences.json');
  }

  pins(): Pin[] {
    return readState(this.pinsPath, pinsSchema)?.pins ?? [];
  }

  async changePins(change: (pins: Pin[]) => Pin[]): Promise<void> {
    await withLock(this.pinsPath, () =>
      writeState(this.pinsPath, pinsSchema, { version: 1, pins: change(this.pins()) }),
    );
  }

  conversation(id: string | undefined): Conversation {
    if (id === undefined) return NEW_CONVERSATION;
    const stored = this.unsaved.get(id) ?? readState(this.conversationPath(id), conversationSchema);
    const { withWords } = this;
    if (withWords?.id === id && withWords.stored === JSON.stringify(stored)) return withWords.conversation;
    return stored ?? NEW_CONVERSATION;
  }

  saveConversation(id: string, conversation: Conversation): void {
    const path = this.conversationPath(id);
    const isNew = !existsSync(path);
    this.unsaved.set(id, conversation);
    const stored = this.storesRequests() ? withoutSecrets(conversation) : withoutWords(conversation);
    writeState(path, conversationSchema, stored);
    this.unsaved.delete(id);
    this.withWords = undefined;
    if (stored !== conversation)
      this.withWords = { id, stored: JSON.stringify(this.conversation(id)), conversation };
    if (isNew) keepNewest(join(this.folder, 'conversations'), MOST_CONVERSATIONS);
  }

  /** The id under which to go on from `state`: the conversation's own, unless that has gone on in another way since. */
  branchAt(id: string, state: Conversation): string {
    const { turns, lastTurn } = this.conversation(id);
    if (turns === 0 || lastTurn === state.lastTurn) return id;
    const branch = randomUUID();
    // It holds for this process even where it cannot be written.
    quietly(() => this.saveConversation(branch, state));
    return branch;
  }

  records(): JournalRecord[] {
    const { latest } = this;
    const stored = this.journal.read();
    const at = stored.findLastIndex((record) => record.type === 'turn' && record.id === latest?.id);
    return latest && stored[at]?.at === latest.at ? stored.with(at, latest) : stored;
  }

  record(record: JournalRecord): void {
    if (record.type === 'turn') this.latest = record;
    this.journal.append(record.type === 'turn' ? redacted(record, this.storesRequests()) : record);
    this.onChange();
  }

  /** Conversations go too, since one may hold a request that awaits an answer. Pins stay. */
  clearHistory(): void {
    this.journal.clear();
    this.undoLog.clear();
    this.unsaved.clear();
    rmSync(join(this.folder, 'conversations'), { recursive: true, force: true });
    this.onChange();
  }

  /** Those that cannot be read, and those that were set aside for that reason. */
  damagedFiles(): { path: string; holds: string }[] {
    const conversations = newestFirst(join(this.folder, 'conversations')).filter((path) =>
      path.endsWith('.json'),
    );
    const files: [path: string, schema: z.ZodType, holds: string][] = [
      [this.pinsPath, pinsSchema, 'pins'],
      [this.preferencesPath, preferencesSchema, 'privacy setting'],
      ...conversations.map((path): (typeof files)[number] => [path, conversationSchema, 'conversation']),
    ];
    return files.flatMap(([path, schema, holds]) =>
      [path, setAsidePathOf(path)]
        .filter((each) => isUnreadable(each, schema))
        .map((each) => ({ path: each, holds })),
    );
  }

  /** A setting that cannot be read may have been "no". */
  storesRequests(): boolean {
    return (
      readState(this.preferencesPath, preferencesSchema)?.storeRequests ?? !existsSync(this.preferencesPath)
    );
  }

  /** For all workspaces and hosts. */
  setStoresRequests(storeRequests: boolean): void {
    if (storeRequests === this.storesRequests()) return;
    writeState(this.preferencesPath, preferencesSchema, { version: 1, storeRequests });
  }

  private conversationPath(id: string): string {
    return join(this.folder, 'conversations', `${digestOf(id)}.json`);
  }
}
