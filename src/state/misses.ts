import { groupBy } from '../base/collections';
import { isSameRequest } from '../routing/ranking/examples';
import { readRequest } from '../routing/request/reading';
import { wordingOf } from '../routing/request/wording';
import { isTyped, type PastTurn, routedSkillsOf } from './history';
import type { Status } from './status';

/** A skill that routing did not load, and that the user or the model then did. */
export interface Miss {
  turn: PastTurn;
  skill: string;
  by: 'user' | 'model';
}

/** Those that have been neither judged nor taught, the latest first, and one for each request. */
export function missesIn(
  { catalog, turns, records }: Pick<Status, 'catalog' | 'turns' | 'records'>,
  most = Infinity,
): Miss[] {
  const loads = records.filter((record) => record.type === 'action');
  const loadsAfter = groupBy(loads, ({ turnId }) => turnId);
  const missesOf = (turn: PastTurn): Miss[] => {
    const { skills } = turn.decision;
    const pickedUp = [
      ...skills.filter(({ cause }) => cause === 'model').map(({ name }) => ({ name, byModel: true })),
      ...(loadsAfter.get(turn.id) ?? []).flatMap(({ skills: own, byModel }) =>
        own.map(({ name }) => ({ name, byModel })),
      ),
    ];
    return pickedUp.flatMap(({ name, byModel }): Miss[] => {
      const entry = catalog.skillIn(turn.host, name);
      const wasThere = skills.some((skill) => skill.name === entry?.name && skill.cause !== 'model');
      // Where routing did find a skill, one that the user adds is as likely for their next task.
      if (!entry || entry.manualOnly || wasThere || (!byModel && routedSkillsOf(turn).length > 0)) return [];
      if (entry.examples.some((example) => isSameRequest(example, turn.request))) return [];
      return [{ turn, skill: entry.name, by: byModel ? 'model' : 'user' }];
    });
  };
  const open = turns.filter(
    (turn) => isTyped(turn) && !turn.verdict && turn.request !== '' && !turn.decision.signals.followUp,
  );
  const misses = new Map<string, Miss>();
  for (const turn of open.reverse()) {
    if (misses.size === most) break;
    const [miss] = misses.has(turn.request) ? [] : missesOf(turn);
    if (miss && isTeachable(turn.request)) misses.set(turn.request, miss);
  }
  return [...misses.values()];
}

/** "Thanks" says nothing of the skill that was loaded after it. */
export function isTeachable(text: string): boolean {
  return readRequest(wordingOf({ text, files: [] })).stance !== 'courtesy';
}
