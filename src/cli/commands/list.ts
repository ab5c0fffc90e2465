import { clipped, counted, oneLine } from '../../base/wording';
import { sourceOf } from '../../library/names';
import { toPlainText } from '../../base/render';
import { dotted, holdsWords } from '../../base/report';
import { printJson, say } from '../terminal';
import { type CommonOptions, withWorkspace } from '../workspace';

const LONGEST_DESCRIPTION = 110;

export function list(filter: string, options: CommonOptions): Promise<void> {
  return withWorkspace(options, async ({ catalog }) => {
    const { skills, agents, registry } = await catalog();
    const all = [...skills, ...agents].map((entry) => {
      const { name, kind, description, path, tokens } = entry;
      return { name, kind, description, source: sourceOf(entry), path, tokens };
    });
    const entries = all.filter(({ name, kind, source, description }) =>
      holdsWords([name, kind, source, description], filter),
    );
    registry.notices.forEach((notice) => say(notice));
    const errors = registry.diagnostics.filter(({ severity }) => severity === 'error').length;
    if (errors > 0)
      say(`${counted(errors, 'error')} may keep entries off this list. Run context-router doctor.`);
    if (options.json) return printJson(entries, 2);
    if (all.length === 0) return say('Nothing is installed. Add a skill as skills/<name>/SKILL.md.');
    if (entries.length === 0) return say('Nothing matches that filter.');
    const rows = entries.map(({ name, kind, source, tokens, description }) => ({
      label: name,
      text: dotted(kind, source, counted(tokens, 'token')),
      detail: clipped(oneLine(description), LONGEST_DESCRIPTION),
    }));
    process.stdout.write(toPlainText({ sections: [{ rows }] }));
  });
}
