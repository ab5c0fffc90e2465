import type { JSX } from 'preact';
import { counted } from '../../src/base/wording';
import { dotted } from '../../src/base/report';
import type { EntryView, ProblemView } from '../../src/vscode/sidebar/protocol';
import { run, send } from '../host';
import { Action, Row } from '../parts';
import { Problem } from './problems';

const KIND_ICONS: Record<EntryView['kind'], string> = {
  skill: 'lightbulb',
  agent: 'hubot',
  command: 'terminal',
};

export interface Listed {
  entry: EntryView;
  problems: ProblemView[];
  /** What a search looks in. */
  text: string;
}

export function EntryRow({
  entry,
  problems,
  state,
  isPinned,
}: Listed & { state?: string; isPinned: boolean }): JSX.Element {
  const { name, kind, path, description, tokens, weight, source, triggers, negativeTriggers, manualOnly } =
    entry;
  const isLoaded = state === 'pinned' || state === 'loaded';
  const trouble = problems.find(({ severity }) => severity !== 'info')?.severity;
  const actions = (
    <>
      {isLoaded || isPinned ? (
        <Action icon="remove" label={`Unload ${name}`} onClick={() => run('unload', name)} />
      ) : (
        entry.canLoad && <Action icon="add" label={`Load ${name}`} onClick={() => run('load', name)} />
      )}
      {state !== 'shadowed' && (
        <Action
          icon="lock"
          label={`Manual-only: ${name}`}
          pressed={manualOnly}
          onClick={() => run('toggleManualOnly', path)}
        />
      )}
      <Action icon="go-to-file" label={`Open ${name}`} onClick={() => send({ type: 'open', path })} />
    </>
  );
  return (
    <Row
      icon={trouble ?? KIND_ICONS[kind]}
      name={name}
      note={description}
      tag={state ?? trouble}
      tone={isLoaded ? 'active' : trouble}
      actions={actions}
    >
      <p>{description}</p>
      <p class="detail">{dotted(kind, source, weight, counted(tokens, 'token'))}</p>
      {triggers.length > 0 && <p class="detail">Triggers: {triggers.join(', ')}</p>}
      {negativeTriggers.length > 0 && <p class="detail">Negative triggers: {negativeTriggers.join(', ')}</p>}
      <ul>
        {problems.map((problem) => (
          <Problem {...problem} />
        ))}
      </ul>
    </Row>
  );
}
