import * as z from 'zod';
import type { UserFolders } from '../base/userFolders';
import type { WorkspaceStatus } from '../workspace/pool';

// A connection carries one message and its replies, each a line of JSON. All but the last reply are of the kind `write`.

/** What the resident must know of a process to answer as that process would. */
const clientSchema = z.object({
  version: z.string(),
  /** The folder of its code. */
  runtime: z.string(),
  folders: z.custom<UserFolders>((folders) => folders instanceof Object && 'env' in folders),
  /** By the clock. */
  startedAt: z.number(),
  /** When it stops waiting. Each `write` gives the resident as long again. */
  deadline: z.number(),
});

const words = z.array(z.string());

const jobSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('hook'), args: words, event: z.string(), isRepeat: z.boolean() }),
  z.object({
    kind: z.literal('tool'),
    roots: words,
    host: z.string().optional(),
    tool: z.string(),
    input: z.unknown(),
  }),
  z.object({ kind: z.literal('command'), args: words, isTerminal: z.boolean() }),
]);

/** Every version must understand `status` and `stop`. It declines a job that it cannot read. */
export const messageSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('job'), client: clientSchema, job: jobSchema }),
  z.object({ kind: z.literal('status') }),
  z.object({ kind: z.literal('stop') }),
]);

export type Client = z.infer<typeof clientSchema>;
export type Job = z.infer<typeof jobSchema>;
export type JobOf<Kind extends Job['kind']> = Extract<Job, { kind: Kind }>;
export type ResidentMessage = z.infer<typeof messageSchema>;
export type Write = (stream: 'stdout' | 'stderr', text: string) => void;

export interface ResidentStatus {
  pid: number;
  version: string;
  runtime: string;
  startedAt: number;
  answered: number;
  memoryBytes: number;
  workspaces: WorkspaceStatus[];
}

export interface JobResult {
  text: string;
  /** For standard error. */
  fault?: string;
  isError?: boolean;
  exitCode?: number;
}

export type Reply =
  | { kind: 'write'; stream: Parameters<Write>[0]; text: string }
  | { kind: 'done'; output: JobResult }
  | { kind: 'status'; status: ResidentStatus }
  /** The caller is to do the job itself. */
  | { kind: 'declined' }
  /** The resident is on its way out, and the caller may start another. */
  | { kind: 'leaving' };
