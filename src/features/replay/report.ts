import { firstFew, type Report, section } from '../../base/report';
import { counted, figure, listed } from '../../base/wording';
import type { Balance } from '../../state/tokenBalance';
import { balanceRows } from '../../workspace/reports/balance';

export interface ReplayFigures {
  prompts: number;
  conversations: number;
  /** Prompts, by the host's title. */
  hosts: Record<string, number>;
  /** Prompts that would have loaded a skill, and the skills over all of those. */
  loading: number;
  loads: number;
  /** Prompts that would have had a shortlist alone. */
  shortlisting: number;
  /** The most loaded first. */
  skills: { name: string; prompts: number }[];
  tokens: Balance;
  /** Prompts on which a skill was invoked, by what the router would have done with it. */
  agreement: Record<'loaded' | 'shortlisted' | 'missed', number>;
  /** Prompts that would have loaded a skill, though none was invoked. */
  uninvokedLoads: number;
  installed: number;
  /** Neither invoked nor loaded. */
  neverUsed: string[];
  tornLines: number;
}

/** It fits one screen, however much was replayed. */
export function replayReport(figures: ReplayFigures): Report {
  const { prompts, loading, loads, shortlisting, skills, agreement, uninvokedLoads, neverUsed } = figures;
  const share = (part: number): string =>
    `${counted(part, 'prompt')} (${Math.round((100 * part) / prompts)}%)`;
  const invoked = agreement.loaded + agreement.shortlisted + agreement.missed;
  return {
    title: `${counted(prompts, 'prompt')} in ${counted(figures.conversations, 'conversation')} with ${listed(Object.keys(figures.hosts))}`,
    sections: [
      ...section('What the router would have done', [
        `Loaded a skill on ${share(loading)}${loading > 0 ? `, ${(loads / loading).toFixed(1)} at a time` : ''}`,
        `Only shortlisted on ${share(shortlisting)}`,
        `Added no skill on ${share(prompts - loading - shortlisting)}`,
        ...(loading > 0
          ? [`Most loaded: ${firstFew(skills.map(({ name, prompts: uses }) => `${name} (${figure(uses)})`))}`]
          : []),
      ]),
      ...section('Tokens, estimated', balanceRows(figures.tokens)),
      ...section('Against the skills that you or the model invoked', [
        invoked === 0
          ? 'No installed skill was invoked, so there is nothing to compare.'
          : `Of ${counted(invoked, 'such prompt')}: ${figure(agreement.loaded)} loaded, ${figure(agreement.shortlisted)} shortlisted, ${figure(agreement.missed)} missed`,
        `It would also have loaded a skill on ${counted(uninvokedLoads, 'prompt')} that invoked none.`,
        'Transcripts show what was invoked, not what was right.',
      ]),
      ...section(
        `Never invoked or loaded: ${figure(neverUsed.length)} of ${counted(figures.installed, 'skill')}`,
        neverUsed.length > 0 ? [firstFew(neverUsed)] : [],
      ),
    ],
  };
}
