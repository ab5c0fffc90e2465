import { Refusal } from '../../base/errors';
import { type Report, type Row, section } from '../../base/report';
import { didYouMean, listed, oneLine, quoted } from '../../base/wording';
import type { Entry } from '../../library/types';
import type { Decision } from '../../routing/decision';
import type { Status } from '../../state/status';
import { routeRow } from '../../workspace/reports/dispatch';
import { evidenceOf, titleOf } from '../../workspace/reports/log';

interface Answer {
  outcome: Row[];
  remedies: string[];
}

/** Why an entry did or did not load on the last turn, and what would change that. */
export function whyReport({ catalog, lastTurn }: Status, name: string, prefix = '/'): Report {
  const entry = catalog.skill(name) ?? catalog.agent(name);
  if (!entry) {
    const known = catalog.registry.entries.map((other) => other.name);
    throw new Refusal(
      `Nothing usable is called ${quoted(oneLine(name))}.${didYouMean(name, known)} The Problems panel and context-router doctor list broken files.`,
    );
  }
  if (!lastTurn) throw new Refusal('No request has been routed in this conversation yet.');
  const { outcome, remedies } = (entry.kind === 'agent' ? agentAnswer : skillAnswer)(
    entry,
    lastTurn.decision,
    prefix,
  );
  const shadow = entry.shadowedBy === undefined ? [] : [{ text: `It is shadowed by ${entry.shadowedBy}.` }];
  return {
    title: entry.name,
    sections: [
      ...section(titleOf(lastTurn), [...outcome, ...shadow]),
      ...section('To change that', remedies),
    ],
  };
}

function skillAnswer({ name, manualOnly, triggers }: Entry, decision: Decision, prefix: string): Answer {
  const candidate = decision.candidates.find((other) => other.name === name);
  const scored = candidate
    ? [
        {
          text: `Score ${candidate.score}, confidence ${candidate.confidence}%.`,
          detail: evidenceOf(candidate),
        },
      ]
    : [];
  const answer = (text: string, ...remedies: string[]): Answer => ({
    outcome: [{ text }, ...scored],
    remedies,
  });
  const markWrong = prefix === '/' ? 'Give the turn a thumbs down' : `Run ${prefix}feedback wrong`;
  const pin = `Pin it with ${prefix}load ${name}.`;

  const loaded = decision.skills.find((skill) => skill.name === name);
  if (loaded?.cause === 'always-on')
    return answer('Loaded: it is always on.', 'Take it out of always_on in the config.');
  if (loaded?.cause === 'pinned' || loaded?.cause === 'kept')
    return answer(`Loaded: ${loaded.reason}.`, `Release it with ${prefix}unload ${name}.`);
  if (loaded) {
    return answer(
      `Loaded: ${loaded.reason}.`,
      `${markWrong}, which offers a counter-example.`,
      'List it under manual_only in the config.',
    );
  }
  if (manualOnly) return answer('Not loaded: it is manual-only, so routing never chooses it.', pin);
  const lost = decision.conflicts.find(({ loser }) => loser === name);
  if (lost) {
    const scores = `${lost.loserScore} against ${lost.winnerScore}`;
    const isPinned = decision.skills.some((skill) => skill.name === lost.winner && skill.cause === 'pinned');
    return answer(
      `Not loaded: it lost a conflict with ${lost.winner}, ${scores} (${lost.reason}).`,
      isPinned
        ? `Release ${lost.winner} with ${prefix}unload ${lost.winner}.`
        : `${pin} A pin beats any score.`,
    );
  }
  if (decision.budget.steps.some((step) => step.name === name)) {
    return answer(
      'Not loaded: it does not fit the budget.',
      'Unload a pin, or pick a model with a larger window.',
    );
  }
  if (decision.options.includes(name) || decision.offer === name)
    return answer(
      'Offered, since it was plausible but not sure.',
      'Choose it, or name it in the request.',
      pin,
    );
  if (decision.shortlist.includes(name))
    return answer(
      'Shortlisted: the model was told of it, and could load it.',
      `${markWrong} and name this skill, which teaches it the request.`,
      pin,
    );
  const useWords =
    triggers.length > 0
      ? `Use one of its triggers: ${listed(triggers.slice(0, 5).map(quoted), 'or')}.`
      : 'Give it an example or a trigger in the config.';
  const [best] = decision.candidates;
  const skip = decision.skipped.find((other) => other.name === name);
  const ranking = !candidate
    ? 'it was not among the ten best matches'
    : best === candidate
      ? 'the match was too weak'
      : `${best?.name} scored higher, at ${best?.score}`;
  return answer(`Not loaded: ${skip?.reason ?? ranking}.`, skip?.remedy ?? useWords, pin);
}

function agentAnswer({ name, manualOnly }: Entry, { dispatch }: Decision): Answer {
  const routes = dispatch.routes.filter(({ agent }) => agent === name).map((route) => routeRow(route, true));
  const answer = (text: string, remedy: string): Answer => ({
    outcome: [{ text, detail: dispatch.reason }, ...routes],
    remedies: [remedy],
  });
  if (dispatch.agent === name)
    return answer(
      'Dispatched.',
      'Press the button that runs the request without it, or list it under manual_only.',
    );
  if (manualOnly)
    return answer(
      'Not dispatched: it is manual-only.',
      'Take it out of manual_only, or remove disable-model-invocation from its file.',
    );
  if (dispatch.suggested.includes(name))
    return answer('Offered, not dispatched.', 'Press its button, or lower auto_dispatch_threshold.');
  return answer(
    'Not dispatched.',
    'Name it in the request, or give it a route under dispatch.routes in the config.',
  );
}
