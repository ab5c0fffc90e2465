import * as z from 'zod';
import type { UserFolders } from '../base/userFolders';

// A connection carries one request and one reply, each a line of JSON.

/** What the resident must know of a process to answer as that process would. */
const originSchema = z.object({
  version: z.string(),
  /** The folder of its code. */
  runtime: z.string(),
  cwd: z.string(),
  env: z.record(z.string(), z.string().optional()),
  folders: z.custom<UserFolders>((folders) => folders instanceof Object),
  /** By the clock. */
  startedAt: z.number(),
  /** When it stops waiting. */
  deadline: z.number(),
});

const hookJobSchema = z.object({
  kind: z.literal('hook'),
  args: z.array(z.string()),
  /** The bytes of standard input, in base 64. */
  event: z.string(),
  /** Whether a resident may have done the job already, and died before it could answer. */
  isRepeat: z.boolean(),
});

const toolJobSchema = z.object({
  kind: z.literal('tool'),
  root: z.string(),
  host: z.string().optional(),
  tool: z.string(),
  input: z.unknown(),
});

const routeJobSchema = z.object({
  kind: z.literal('route'),
  root: z.string(),
  request: z.object({ text: z.string(), files: z.array(z.string()) }),
  tools: z.array(
    z.object({
      name: z.string(),
      description: z.string(),
      inputSchema: z.custom<object>().optional(),
      server: z.string().optional(),
      isMcp: z.boolean(),
    }),
  ),
  session: z.string().optional(),
  format: z.enum(['json', 'explanation', 'log']),
});

const jobSchema = z.discriminatedUnion('kind', [hookJobSchema, toolJobSchema, routeJobSchema]);

export const requestSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('job'), origin: originSchema, job: jobSchema }),
  // Every version must understand these two.
  z.object({ kind: z.literal('status') }),
  z.object({ kind: z.literal('stop') }),
]);

export const statusSchema = z.object({
  pid: z.number(),
  version: z.string(),
  runtime: z.string(),
  startedAt: z.number(),
  answered: z.number(),
  memoryBytes: z.number(),
  workspaces: z.array(
    z.object({
      root: z.string(),
      host: z.string().optional(),
      usedAt: z.number(),
      entries: z.number().optional(),
      /** What is being prepared in the background. */
      preparing: z
        .object({ what: z.enum(['index', 'vectors']), done: z.number(), total: z.number() })
        .optional(),
    }),
  ),
});

export type Origin = z.infer<typeof originSchema>;
export type HookJob = z.infer<typeof hookJobSchema>;
export type ToolJob = z.infer<typeof toolJobSchema>;
export type RouteJob = z.infer<typeof routeJobSchema>;
export type Job = z.infer<typeof jobSchema>;
export type Request = z.infer<typeof requestSchema>;
export type ResidentStatus = z.infer<typeof statusSchema>;

export interface Output {
  text: string;
  /** For standard error. */
  messages: string[];
  isError?: boolean;
}

export type Reply =
  | { kind: 'done'; output: Output }
  | { kind: 'status'; status: ResidentStatus }
  /** The caller is to do the job itself. */
  | { kind: 'declined' }
  /** The resident is on its way out, and the caller may start another. */
  | { kind: 'leaving' };
