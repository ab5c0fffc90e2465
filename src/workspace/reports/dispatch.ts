import { dotted, type Row, section, type Section } from '../../base/report';
import type { Dispatch, RouteMatch } from '../../routing/decision';

/** `inFull` adds the filtered routes, and the factors of each. */
export function dispatchSections(dispatch: Dispatch, inFull: boolean): Section[] {
  const { agent, complexity, reason, routes, suggested, docs, memory } = dispatch;
  const extras = Object.entries({
    Offered: suggested,
    Docs: docs,
    Memory: memory === undefined ? [] : [memory],
  });
  return section('Dispatch', [
    { label: agent ?? undefined, text: dotted(agent === null && 'No agent', complexity), detail: reason },
    ...routes.filter(({ band }) => inFull || band !== 'filtered').map((route) => routeRow(route, inFull)),
    ...extras
      .filter(([, names]) => names.length > 0)
      .map(([label, names]) => ({ label, text: names.join(', ') })),
  ]);
}

export function routeRow(
  { name, agent, confidence, band, triggers, factors }: RouteMatch,
  inFull: boolean,
): Row {
  const weighed = Object.entries(factors).map(([factor, value]) => `${factor} ${value}`);
  return {
    label: `Route ${name}`,
    text: dotted(`${confidence}%`, agent === null ? 'no agent' : `${agent} ${band}`),
    detail: inFull ? dotted(triggers.join(', '), ...weighed) : undefined,
  };
}
