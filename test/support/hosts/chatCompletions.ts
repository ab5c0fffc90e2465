import type { Protocol } from './host';

export interface ChatRequest {
  messages: { role: string; content: string | null }[];
  tools?: { function: { name: string; description: string } }[];
}

export const CHAT_COMPLETIONS: Protocol = {
  path: /\/chat\/completions$/,
  events(step, id) {
    const call = step && { name: step.name, arguments: JSON.stringify(step.input ?? {}) };
    const delta = call
      ? { tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: call }] }
      : { content: 'Done' };
    const choices = [
      { index: 0, delta: { role: 'assistant', ...delta }, finish_reason: call ? 'tool_calls' : 'stop' },
    ];
    return [{ id, object: 'chat.completion.chunk', model: 'gpt-4.1', choices }, '[DONE]'];
  },
};

/** The text of a request's messages, of one role or of all. */
export function textOf(request: ChatRequest | undefined, role?: string): string {
  const messages = request?.messages.filter((message) => role === undefined || message.role === role);
  return messages?.map(({ content }) => content).join('\n') ?? '';
}
