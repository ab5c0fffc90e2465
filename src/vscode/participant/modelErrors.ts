import { codeOf, messageOf, Refusal } from '../../base/errors';

const OVERFLOW =
  /token limit|context (length|window)|too (large|many tokens)|(prompt|input|message|request) (is )?too long|exceeds? .*tokens/i;

/** What went wrong with a model request, and what the user can do about it. */
export function describeFailure(error: unknown): string {
  const cause = messageOf(
    error instanceof Error && codeOf(error) === 'Unknown' ? (error.cause ?? error) : error,
  );
  const kind = `${codeOf(error)} ${error instanceof Error ? error.name : ''}`;
  if (error instanceof Refusal) return cause;
  if (kind.includes('NoPermissions'))
    return 'Context Router may not use this model. Send the request again, and allow it when the editor asks.';
  if (kind.includes('NotFound')) return 'This model is no longer available. Pick another.';
  if (/Blocked|Quota|RateLimited/.test(kind))
    return `The model turned the request down, usually over a quota or rate limit. Wait, or pick another model. (${cause})`;
  if (OVERFLOW.test(cause))
    return `The request is too large for this model. Unload a skill, attach less, or start a new chat. (${cause})`;
  return `The model’s answer broke off: ${cause}`;
}
