import { once } from 'es-toolkit';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { counted, quoted } from '../../src/base/wording';
import type { Message, TurnView } from '../../src/vscode/sidebar/protocol';
import { Button } from '../controls';
import { run, send } from '../host';
import { Action, More, Pane, Sections } from '../parts';

// The first date format loads the locale's data, which would hold up the first paint.
const timeFormat = once(() => new Intl.DateTimeFormat(undefined, { timeStyle: 'short' }));
const dayFormat = once(() => new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short' }));

interface Props {
  activity: Message<'activity'>;
  log?: Message<'log'>;
}

export function History({ activity: { turns, turnCount, topics, misses }, log }: Props): JSX.Element {
  const [closed, close] = useState<Props['log']>();
  const shown = log === closed ? undefined : log;
  return (
    <Pane title="History" note={counted(turnCount, 'turn')} opensOn={log}>
      {misses.map(({ turnId, skill, text }) => (
        <p class="inset" key={`${turnId} ${skill}`}>
          {text}{' '}
          <button class="link stop" onClick={() => run('teachMiss', turnId, skill)}>
            Teach it…
          </button>
        </p>
      ))}
      {topics.map(({ word, requests }) => (
        <p class="inset" key={word} title={requests.join('\n')}>
          Nothing matched {counted(requests.length, 'request')} about {quoted(word)}.{' '}
          <button class="link stop" onClick={() => run('routeTopic', word)}>
            Add a route…
          </button>
        </p>
      ))}
      {turnCount === 0 && (
        <p class="inset detail">Nothing has been routed yet. Set up a host, or type @router in chat.</p>
      )}
      <ol class="timeline">
        {turns.map((turn) => (
          <Turn
            key={turn.id}
            turn={turn}
            log={shown?.turnId === turn.id ? shown : undefined}
            onClose={() => close(log)}
          />
        ))}
      </ol>
      <More left={turnCount - turns.length} onClick={() => send({ type: 'moreTurns' })} />
    </Pane>
  );
}

function Turn({
  turn,
  log,
  onClose,
}: {
  turn: TurnView;
  log: Props['log'];
  onClose: () => void;
}): JSX.Element {
  const { id, at, host, title, summary, reason, verdict } = turn;
  const opener = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!log) return;
    opener.current?.focus({ preventScroll: true });
    opener.current?.closest('li')?.scrollIntoView({ block: 'nearest' });
  }, [log]);
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  const judge = (label: string, said: string, icon: string): JSX.Element => (
    <Action
      icon={verdict === said ? `${icon}-filled` : icon}
      label={label}
      pressed={verdict === said}
      onClick={() => (verdict === said ? run('undoFeedback', id) : run('feedback', id, said))}
    />
  );
  return (
    <li data-verdict={verdict}>
      <div class="turn" role="group" aria-label={title}>
        <button
          class="stop"
          ref={opener}
          title={title}
          aria-expanded={log !== undefined}
          onClick={log ? onClose : () => send({ type: 'showTurn', turnId: id })}
        >
          <span class="name">{title}</span>
          <span class="detail">{summary}</span>
          <span class="detail">{reason}</span>
          <span class="detail">
            {(isToday ? timeFormat : dayFormat)().format(at)} · {host}
          </span>
        </button>
        <span class="verdicts">
          {judge('Right', 'right', 'thumbsup')}
          {judge('Wrong', 'wrong', 'thumbsdown')}
        </span>
      </div>
      {log && <Sections sections={log.sections} />}
    </li>
  );
}

export function Insights({ activity: { hot, metrics } }: Props): JSX.Element {
  return (
    <>
      <Pane title="Most used" closed>
        <div class="inset">
          <Sections sections={hot} />
        </div>
      </Pane>
      <Pane title="Metrics" closed>
        <div class="inset">
          <Sections sections={metrics} />
          <Button onClick={() => run('exportMetrics')}>Export as Markdown</Button>
        </div>
      </Pane>
    </>
  );
}
