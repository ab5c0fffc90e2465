import { toPlainText } from '../../base/render';
import { dotted, holdsWords } from '../../base/report';
import { clipped, counted, oneLine } from '../../base/wording';
import { sourceOf } from '../../library/names';
import type { CommonOptions, Shell } from '../shell';

const LONGEST_DESCRIPTION = 110;

export function list(shell: Shell, options: CommonOptions, words: string[]): Promise<void> {
  return shell.withWorkspace(options, async ({ catalog }) => {
    const { skills, agents, registry } = await catalog();
    const all = [...skills, ...agents].map((entry) => {
      const { name, kind, description, path, size } = entry;
      return { name, kind, description, source: sourceOf(entry), path, size };
    });
    const entries = all
      .filter(({ name, kind, source, description }) =>
        holdsWords([name, kind, source, description], words.join(' ')),
      )
      .map(({ size, ...rest }) => ({ ...rest, tokens: size.tokens }));
    shell.say(...registry.notices);
    const errors = registry.diagnostics.filter(({ severity }) => severity === 'error').length;
    if (errors > 0)
      shell.say(`${counted(errors, 'error')} may keep entries off this list. Run context-router doctor.`);
    if (options.json) return shell.printJson(entries);
    if (all.length === 0) return shell.say('Nothing is installed. Add a skill as skills/<name>/SKILL.md.');
    if (entries.length === 0) return shell.say('Nothing matches that filter.');
    const rows = entries.map(({ name, kind, source, tokens, description }) => ({
      label: name,
      text: dotted(kind, source, counted(tokens, 'token')),
      detail: clipped(oneLine(description), LONGEST_DESCRIPTION),
    }));
    shell.print(toPlainText({ sections: [{ rows }] }));
  });
}
