import { uniq } from 'es-toolkit';
import { compareText, groupBy } from '../base/collections';
import { type PastTurn, routedSkillsOf } from './history';

const CONFIDENCE_BANDS = [
  { label: '80 to 100', from: 80 },
  { label: '50 to 79', from: 50 },
  { label: 'under 50', from: 0 },
];

export interface Score {
  label: string;
  turns: number;
  right: number;
  wrong: number;
}

export interface Metrics {
  overall: Score;
  /** Turns that loaded a skill or dispatched an agent. */
  activated: number;
  asked: number;
  byConfidence: Score[];
  /** By skill, and by the route of a dispatched agent. */
  byRoute: Score[];
}

export function metricsOf(turns: readonly PastTurn[]): Metrics {
  const bands = groupBy(turns, (turn) => {
    const confidence = routedSkillsOf(turn).find(({ cause }) => cause === 'matched')?.confidence;
    return confidence === undefined ? undefined : CONFIDENCE_BANDS.find(({ from }) => confidence >= from);
  });
  const turnsWith = (label: string): PastTurn[] => turns.filter((turn) => routesOf(turn).includes(label));
  const labels = uniq(turns.flatMap(routesOf));
  return {
    overall: scoreOf('All requests', turns),
    activated: turns.filter((turn) => routesOf(turn).length > 0).length,
    asked: turns.filter(({ decision }) => decision.action === 'ask').length,
    byConfidence: CONFIDENCE_BANDS.map((band) => scoreOf(band.label, bands.get(band) ?? [])),
    byRoute: labels
      .map((label) => scoreOf(label, turnsWith(label)))
      .sort((a, b) => b.turns - a.turns || compareText(a.label, b.label)),
  };
}

function routesOf(turn: PastTurn): string[] {
  const { agent, routes } = turn.decision.dispatch;
  const route = routes.find((match) => match.agent === agent)?.name;
  const dispatched = agent === null ? [] : [route === undefined ? `agent ${agent}` : `route ${route}`];
  return [...routedSkillsOf(turn).map(({ name }) => name), ...dispatched];
}

function scoreOf(label: string, turns: readonly PastTurn[]): Score {
  const judged = (verdict: PastTurn['verdict']): number =>
    turns.filter((turn) => turn.verdict === verdict).length;
  return { label, turns: turns.length, right: judged('right'), wrong: judged('wrong') };
}
