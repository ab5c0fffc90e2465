/** Input that the router turns down. Its message is written for the user, so hosts show it with no stack. */
export class Refusal extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

export function isMissing(error: unknown): boolean {
  const code = codeOf(error);
  return code === 'ENOENT' || code === 'ENOTDIR';
}

export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** For a sentence that follows the file's name. */
export function whyUnreadable(error: unknown): string {
  return isMissing(error) ? 'It does not exist.' : messageOf(error);
}

/** Turns any failure of `read` into a Refusal that opens with `lead`. */
export function orRefuse<T>(lead: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new Refusal(`${lead} ${whyUnreadable(error)}`);
  }
}

/** For work whose failure means only that its result is absent. */
export function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
