import { uniq } from 'es-toolkit';
import { clipped, counted } from '../base/wording';
import { routedSkillsOf } from '../session/history';
import type { Status } from '../session/status';
import { logLine, skillRow } from './log';
import { type Report, section } from './report';

const LONGEST_NAME = 24;

/** The state of things in a few words, with a short report behind them. */
export function glanceOf({ catalog, loaded, lastTurn }: Status): { line: string; report: Report } {
  const namesOf = (skills: readonly { name: string }[]): string => {
    const [first = '', ...rest] = uniq(skills.map(({ name }) => name));
    return clipped(first, LONGEST_NAME) + (rest.length > 0 ? ` +${rest.length}` : '');
  };
  const routed = lastTurn ? routedSkillsOf(lastTurn) : [];
  const gone = routed.filter(({ name }) => !loaded.some((skill) => skill.name === name));
  const parts = [namesOf(loaded), gone.length > 0 ? `last: ${namesOf(gone)}` : ''].filter(Boolean);
  return {
    line: parts.join(' · ') || `0 of ${counted(catalog.skills.length, 'skill')}`,
    report: {
      title: 'Context Router',
      sections: [
        ...section(
          undefined,
          catalog.registry.notices.map((text) => ({ text })),
        ),
        ...section('Still loaded', loaded.map(skillRow), 'Only the router'),
        ...section('Last turn', lastTurn ? [{ text: logLine(lastTurn.decision, true) }] : []),
      ],
    },
  };
}
