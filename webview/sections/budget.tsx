import { sumBy, uniq } from 'es-toolkit';
import type { JSX } from 'preact';
import { figure } from '../../src/base/wording';
import type { BudgetView, Message } from '../../src/vscode/sidebar/protocol';
import { run } from '../host';
import { Action, Pane } from '../parts';

const SKILL_COLOURS = ['blue', 'purple', 'green', 'red'];

export function Budget({
  activity: { stillLoaded, lastTurn },
}: {
  activity: Message<'activity'>;
}): JSX.Element {
  const reserves = stillLoaded.segments.filter(({ kind }) => kind === 'reserve');
  const reserved = reserves.map(({ label, tokens }) => `${label} ${figure(tokens)}`).join(', ');
  const all = [...stillLoaded.segments, ...(lastTurn?.segments ?? [])];
  const skills = uniq(all.filter(({ kind }) => kind === 'skill').map(({ label }) => label));
  const free = stillLoaded.available - stillLoaded.used;
  return (
    <Pane title="Budget" note={`${figure(Math.abs(free))} tokens ${free < 0 ? 'over' : 'free'}`}>
      <div class="inset">
        <Bar title="Still loaded" budget={stillLoaded} skills={skills} />
        {lastTurn && <Bar title="Last turn" budget={lastTurn} skills={skills} />}
        <div class="legend">
          <span class="swatch" data-colour="reserve" />
          <span class="name">Reserved</span>
          <span class="figure">{figure(sumBy(reserves, ({ tokens }) => tokens))}</span>
        </div>
        <p class="detail hanging">
          Of a window of {figure(stillLoaded.window)}: {reserved}
        </p>
      </div>
    </Pane>
  );
}

/** `skills` are those of both bars, so that each has one colour. */
function Bar({
  title,
  budget,
  skills,
}: {
  title: string;
  budget: BudgetView;
  skills: string[];
}): JSX.Element {
  const { used, available, window } = budget;
  const segments = budget.segments.map((segment) => ({
    ...segment,
    colour:
      segment.kind === 'skill'
        ? SKILL_COLOURS[skills.indexOf(segment.label) % SKILL_COLOURS.length]
        : segment.kind,
  }));
  return (
    <div class="budget" role="group" aria-label={title}>
      <div class="spread">
        <span class="name">{title}</span>
        <span class="figure">
          {figure(used)} of {figure(available)}
        </span>
      </div>
      <div class="bar" aria-hidden="true">
        {segments.map(({ colour, label, tokens }) => (
          <span
            data-colour={colour}
            title={`${label}: ${figure(tokens)}`}
            style={{ width: `${(100 * tokens) / window}%` }}
          />
        ))}
      </div>
      <ul>
        {segments
          .filter(({ kind }) => kind !== 'reserve')
          .map(({ colour, label, note, tokens, canUnload }) => (
            <li class="legend" key={label}>
              <span class="swatch" data-colour={colour} />
              <span class="name" title={label}>
                {label} <span class="note">{note}</span>
              </span>
              {canUnload && (
                <Action icon="close" label={`Unload ${label}`} onClick={() => run('unload', label)} />
              )}
              <span class="figure">{figure(tokens)}</span>
            </li>
          ))}
      </ul>
    </div>
  );
}
