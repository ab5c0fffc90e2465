import type { FrontMatter } from './frontMatter';

/** Settings for how a skill runs, which pasting its text would drop. */
const RUN_OPTIONS = ['hooks', 'allowed-tools', 'disallowed-tools', 'model', 'effort', 'arguments'];
const SHELL_SNIPPET = /(?<!\S)!`[^`\n]+`|^[ \t]*```!/m;
/** Those that `readContent` cannot fill in. */
const HOST_VARIABLE = /(?<!\\)\$(?:\d|ARGUMENTS\[|\{CLAUDE_(?!SKILL_DIR\}|PLUGIN_ROOT\})\w+\})/;

export function needsHost({ fields = {}, body }: FrontMatter): boolean {
  const isSet = (key: string): boolean => Boolean(fields[key]) && fields[key] !== 'inherit';
  return (
    fields.context === 'fork' ||
    RUN_OPTIONS.some(isSet) ||
    SHELL_SNIPPET.test(body) ||
    HOST_VARIABLE.test(body)
  );
}
