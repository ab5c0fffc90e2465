import { upperFirst } from 'es-toolkit';
import { dotted } from '../../base/report';
import { counted, figure, listed } from '../../base/wording';
import type { Decision, LoadedSkill } from '../../routing/decision';

// A whole decision in one line.

const CAUSES: Partial<Record<LoadedSkill['cause'], string>> = {
  kept: 'kept',
  pinned: 'pinned',
  'follow-up': 'follow-up',
  step: 'for a step',
};

export function loadSummary({ skills, action, budget }: Decision, showsReasoning: boolean): string {
  const describe = ({ name, cause, confidence, reason, level }: LoadedSkill): string => {
    const why =
      cause === 'matched'
        ? [`${confidence}%`, ...(showsReasoning ? [reason] : [])]
        : [CAUSES[cause] ?? reason];
    const isCut = budget.steps.some((step) => step.name === name);
    const cut = level === 0 ? 'too long, so only named' : 'cut to its core';
    return `${name} (${[...why, ...(isCut ? [cut] : [])].join(', ')})`;
  };
  if (skills.length > 0) return `Loaded ${skills.map(describe).join(', ')}`;
  return action === 'ask' ? 'Waiting for your choice' : 'No skill loaded';
}

/** The line that ends every routed answer. */
export function logLine(decision: Decision, showsReasoning: boolean): string {
  const { tools, gating, budget, dispatch, shortlist } = decision;
  return dotted(
    loadSummary(decision, showsReasoning),
    noRoomFor(decision),
    shortlisted(shortlist),
    dispatch.agent !== null && `agent ${dispatch.agent}`,
    `${figure(tools.length)} of ${counted(gating.total, 'tool')}`,
    `${figure(budget.used)} of ${counted(budget.available, 'token')}`,
    budget.trimmed !== undefined && `${counted(budget.trimmed, 'earlier message')} left out`,
  );
}

/** What a hook shows the user. It sees no tools and no window. */
export function hookLine(decision: Decision): string {
  const { skills, shortlist, dispatch } = decision;
  const line = dotted(
    skills.length > 0 && loadSummary(decision, false),
    noRoomFor(decision),
    shortlisted(shortlist),
    dispatch.agent !== null && `advised the agent ${dispatch.agent}`,
    dispatch.docs.length > 0 && `added ${listed(dispatch.docs)}`,
  );
  return line && `${upperFirst(line)}.`;
}

export function shortlisted(names: readonly string[]): string | false {
  return names.length > 0 && `shortlisted ${names.join(', ')}`;
}

function noRoomFor({ budget }: Decision): string | false {
  const gone = budget.steps.filter(({ step }) => step !== 'reduced').map(({ name }) => name);
  return gone.length > 0 && `no room for ${listed(gone)}`;
}
