import { dotted, narrowed, type Report, type Row, section } from '../../base/report';
import { counted, figure, listed, quoted } from '../../base/wording';
import type { LoadedSkill } from '../../routing/decision';
import { hotPairs, hotSkills, type PastTurn, threadOf, turnsUsed } from '../../state/history';
import { metricsOf, type Score } from '../../state/metrics';
import type { ActionRecord } from '../../state/records';
import type { Status } from '../../state/status';
import { shortlisted } from '../../workspace/reports/line';
import { budgetRows, skillRow, titleOf } from '../../workspace/reports/log';

/** Enough of a turn's id to tell it from the others in a journal. */
export const SHORT_ID = 8;
const MOST_HOT = 3;
const MOST_HISTORY_ROWS = 15;

const LIFETIMES: Record<LoadedSkill['lifetime'], string> = {
  'single-use': 'Released at the end of its turn.',
  session: 'Stays until /reset or the end of the conversation.',
  never: 'Stays after /reset too.',
};

export function budgetReport({ loaded, loadedTokens, allowance, lastTurn }: Status): Report {
  const { window, reserves, available } = allowance;
  const bySkill = (skills: readonly LoadedSkill[]): Row[] =>
    skills.map(({ name, tokens, cause }) => ({
      label: name,
      text: dotted(counted(tokens, 'token'), cause === 'step' && 'in a sub-agent’s own window'),
    }));
  const last = lastTurn?.decision;
  return {
    title: 'Budget',
    sections: [
      ...section('Still loaded', [
        {
          text: `${figure(loadedTokens)} used, ${figure(Math.max(0, available - loadedTokens))} remaining`,
          detail:
            loadedTokens > available ? 'That is over the budget, so each turn cuts it down.' : undefined,
        },
        ...bySkill(loaded),
      ]),
      ...section('Last turn', last ? [...budgetRows(last.budget), ...bySkill(last.skills)] : []),
      ...section('Available', [
        {
          text: `${figure(available)} of a window of ${figure(window)}`,
          detail: `Reserved: output ${figure(reserves.output)}, router ${figure(reserves.router)}, conversation ${figure(reserves.conversation)}`,
        },
      ]),
    ],
  };
}

export function auditReport({ loaded, lastTurn, turns }: Status): Report {
  const stillRow = (skill: LoadedSkill): Row => {
    if (skill.cause !== 'kept') return skillRow(skill);
    const loadIn = (turn: PastTurn): LoadedSkill | undefined =>
      turn.decision.skills.find(({ name, cause }) => name === skill.name && cause !== 'kept');
    const origin = lastTurn && threadOf(turns, lastTurn).findLast(loadIn);
    const why = origin ? `Loaded on turn ${origin.turn}: ${loadIn(origin)?.reason}. ` : '';
    return { ...skillRow(skill), detail: why + LIFETIMES[skill.lifetime] };
  };
  return {
    title: 'Why each skill is loaded',
    sections: [
      ...section('Still loaded', loaded.map(stillRow), 'Only the router'),
      ...(lastTurn ? section(titleOf(lastTurn), lastTurn.decision.skills.map(skillRow), 'No skill') : []),
    ],
  };
}

/** This conversation's turns or, before it has any, the workspace's. The latest first. */
export function historyReport({ turns, records, lastTurn }: Status, filter: string): Report {
  const own = lastTurn ? threadOf(turns, lastTurn) : turns;
  const since = lastTurn ? (own[0]?.at ?? 0) : 0;
  const actions = records.filter(
    (record): record is ActionRecord =>
      record.type === 'action' && record.at >= since && record.skills.length > 0,
  );
  const turnRow = (turn: PastTurn): Row => {
    const describe = ({ name, confidence }: LoadedSkill): string =>
      `${name} (${confidence}%, ${counted(turnsUsed(own, turn, name), 'turn')})`;
    const { skills, action, shortlist } = turn.decision;
    const otherwise = action === 'ask' ? 'Asked' : 'No skill';
    const loads = skills.length > 0 ? `Loaded ${skills.map(describe).join(', ')}` : otherwise;
    // Only chat can take a skill's text back.
    const unloads =
      turn.host === 'chat' &&
      turn.unloaded.length > 0 &&
      `unloaded ${listed(turn.unloaded.map(({ name }) => name))}`;
    return {
      label: lastTurn ? `Turn ${turn.turn}` : `${turn.id.slice(0, SHORT_ID)} ${turn.host}`,
      text: turn.request && quoted(turn.request),
      detail: dotted(
        loads,
        shortlisted(shortlist),
        unloads,
        turn.observed && 'only observed',
        turn.delegated && 'for a sub-agent',
        turn.verdict && `marked ${turn.verdict}`,
      ),
    };
  };
  const actionRow = ({ action, skills, byModel }: ActionRecord): Row => ({
    label: byModel ? 'By the model' : 'By hand',
    text: `${action} ${listed(skills.map(({ name }) => name))}`,
  });
  const rows = [...own, ...actions]
    .sort((a, b) => b.at - a.at)
    .map((item) => (item.type === 'turn' ? turnRow(item) : actionRow(item)));
  const sections = narrowed([{ rows }], filter, MOST_HISTORY_ROWS, 'Nothing has been routed yet.');
  return { title: lastTurn ? 'This conversation' : 'This workspace', sections };
}

export function hotReport({ turns }: Pick<Status, 'turns'>): Report {
  const skills = hotSkills(turns)
    .slice(0, MOST_HOT)
    .map(({ names, turns: uses }) => ({
      label: listed(names),
      text: `${figure(uses)} of ${counted(turns.length, 'turn')}`,
      detail: `To load it on every turn: always_on: [${listed(names)}]`,
    }));
  const pairs = hotPairs(turns)
    .slice(0, MOST_HOT)
    .map(({ names, turns: uses }) => ({
      label: names.join(' + '),
      text: counted(uses, 'turn'),
      detail: `One rule would load both: a route with skills: [${names.join(', ')}]`,
    }));
  return {
    title: 'Most used',
    sections: [
      ...section('Skills', skills, 'No skill has been routed yet'),
      ...section('Loaded together', pairs, 'No pair has come up twice'),
    ],
  };
}

export function metricsReport({ turns }: Pick<Status, 'turns'>): Report {
  const { overall, activated, asked, byConfidence, byRoute } = metricsOf(turns);
  const share = (part: number, whole: number): string =>
    whole === 0 ? 'no data' : `${Math.round((100 * part) / whole)}% (${figure(part)} of ${figure(whole)})`;
  const scoreRow = ({ label, turns: count, right, wrong }: Score): Row => ({
    label,
    text: dotted(
      counted(count, 'turn'),
      right + wrong > 0 ? `right: ${share(right, right + wrong)}` : 'no feedback',
    ),
  });
  return {
    title: 'Context Router metrics',
    sections: [
      ...section('Overall', [
        { label: 'Activation rate', text: share(activated, overall.turns) },
        { label: 'Questions', text: share(asked, overall.turns) },
        { label: 'Accuracy from feedback', text: share(overall.right, overall.right + overall.wrong) },
        {
          label: 'Corrections per request',
          text: overall.turns === 0 ? 'no data' : (overall.wrong / overall.turns).toFixed(2),
        },
      ]),
      ...section('Confidence against correctness', byConfidence.map(scoreRow)),
      ...section('Effectiveness by route', byRoute.map(scoreRow)),
    ],
  };
}
