import { uniq } from 'es-toolkit';
import { firstFew, narrowed, type Report, type Row, section } from '../../base/report';
import { counted, figure } from '../../base/wording';
import { hotSkills, isTyped } from '../../state/history';
import { type Miss, missesIn } from '../../state/misses';
import type { TurnRecord } from '../../state/records';
import type { Status } from '../../state/status';
import { type Balance, TokenBalance } from '../../state/tokenBalance';
import { balanceRows } from '../../workspace/reports/balance';
import { shortTitleOf } from '../../workspace/reports/log';
import { metricsReport, SHORT_ID } from './usage';

const MOST_ROWS = 8;

export interface Usage {
  turns: number;
  /** The most loaded first. */
  loaded: { name: string; turns: number }[];
  neverLoaded: string[];
  tokens: Balance;
  misses: Miss[];
}

/** `mostListedBy` says at how many tokens a host cuts its listing, if it does. */
export function usageOf(
  status: Status,
  mostListedBy: (host: TurnRecord['host']) => number | undefined,
): Usage {
  const { catalog, turns, records } = status;
  const balance = new TokenBalance();
  // `@router` and `route` start each request afresh, where a hook's text stays in the conversation.
  for (const { id, host, conversation, decision } of turns.filter(isTyped))
    balance.add(host === 'chat' || host === 'cli' ? id : conversation, catalog, decision, mostListedBy(host));
  const everLoaded = uniq(
    records
      .flatMap((record) =>
        record.type === 'turn' ? record.decision.skills : record.type === 'action' ? record.skills : [],
      )
      .map(({ name }) => name),
  );
  return {
    turns: turns.length,
    loaded: hotSkills(turns).map(({ names: [name = ''], turns: uses }) => ({ name, turns: uses })),
    neverLoaded: catalog.skills.map(({ name }) => name).filter((name) => !everLoaded.includes(name)),
    tokens: balance.result(),
    misses: missesIn(status),
  };
}

export function statsReport(status: Status, { turns, loaded, neverLoaded, tokens, misses }: Usage): Report {
  const observed = status.turns.filter((turn) => turn.observed).length;
  const lessons = misses.map((miss) => ({
    text: missSentence(miss),
    detail: `context-router feedback wrong --turn ${miss.turn.id.slice(0, SHORT_ID)} --skill ${shellWord(miss.skill)}`,
  }));
  const cut = (heading: string, rows: Row[]): Report['sections'] =>
    rows.length > 0 ? narrowed([{ heading, rows }], '', MOST_ROWS) : [];
  const loads = loaded.map(({ name, turns: uses }) => ({ label: name, text: counted(uses, 'turn') }));
  return {
    title: `${counted(turns, 'turn')} in this workspace${observed > 0 ? `, of which ${figure(observed)} only observed` : ''}`,
    sections: [
      ...cut('Loaded', loads),
      ...section(
        `Never loaded: ${figure(neverLoaded.length)} of ${counted(status.catalog.skills.length, 'skill')}`,
        neverLoaded.length > 0 ? [firstFew(neverLoaded)] : [],
      ),
      ...section('Tokens, estimated', balanceRows(tokens)),
      ...metricsReport(status).sections.slice(0, 1),
      ...cut('Lessons on offer', lessons),
    ],
  };
}

export function missSentence({ turn, skill, by }: Miss): string {
  return `${by === 'user' ? 'You' : 'The model'} loaded ${skill} after the router missed it for ${shortTitleOf(turn)}.`;
}

/** For a command that the user will paste. */
export function shellWord(text: string): string {
  return /^[\w:.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
