import { partition, uniq } from 'es-toolkit';
import { type Report, section } from '../../base/report';
import { clipped, counted } from '../../base/wording';
import { routedSkillsOf } from '../../state/history';
import type { Status } from '../../state/status';
import { logLine } from '../../workspace/reports/line';
import { skillRow } from '../../workspace/reports/log';

const LONGEST_NAME = 24;

/** The state of things in a few words, with a short report behind them. */
export function glanceOf({ catalog, loaded, lastTurn }: Status): { line: string; report: Report } {
  const namesOf = (skills: readonly { name: string }[]): string => {
    const [first = '', ...rest] = uniq(skills.map(({ name }) => name));
    return clipped(first, LONGEST_NAME) + (rest.length > 0 ? ` +${rest.length}` : '');
  };
  // The editor does not tell of a new chat. So what one chat keeps is shown as that chat's, never as loaded outright.
  const [kept, fixed] = partition(loaded, ({ cause }) => cause === 'kept');
  const last = [...(lastTurn ? routedSkillsOf(lastTurn) : []), ...kept].filter(
    ({ name }) => !fixed.some((skill) => skill.name === name),
  );
  const parts = [namesOf(fixed), last.length > 0 ? `last: ${namesOf(last)}` : ''].filter(Boolean);
  return {
    line: parts.join(' · ') || `0 of ${counted(catalog.skills.length, 'skill')}`,
    report: {
      title: 'Context Router',
      sections: [
        ...section(undefined, catalog.registry.notices),
        ...section('Loaded in every chat', fixed.map(skillRow), 'Only the router'),
        ...section('Kept in the last chat only', kept.map(skillRow)),
        ...section('Last turn', lastTurn ? [logLine(lastTurn.decision, true)] : []),
      ],
    },
  };
}
