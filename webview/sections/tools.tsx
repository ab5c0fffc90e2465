import type { JSX } from 'preact';
import { figure } from '../../src/base/wording';
import type { Message } from '../../src/vscode/sidebar/protocol';
import { TextField } from '../controls';
import { run, useKept } from '../host';
import { Action, Paged, Pane, Row, searchFor } from '../parts';

const ROWS_PER_PAGE = 15;
const ORDER = ['exposed', 'last turn', 'hidden'];

export function Tools({ activity: { tools, gating } }: { activity: Message<'activity'> }): JSX.Element {
  const [search, setSearch] = useKept<string>('tool search', '');
  const matches = searchFor(search);
  const found = tools
    .filter(({ name, state, reason }) => matches(`${name} ${state} ${reason}`.toLowerCase()))
    .sort((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state));
  const exposed = tools.filter(({ state }) => state === 'exposed').length;
  return (
    <Pane title="Tools" note={`${figure(exposed)} of ${figure(tools.length)} exposed`} closed>
      <div class="inset">
        {(tools.length > ROWS_PER_PAGE || search !== '') && (
          <TextField label="Search the tools" value={search} onChange={setSearch} />
        )}
        <p class="detail">{gating}</p>
        {tools.length === 0 && (
          <button class="link stop" onClick={() => run('listServers')}>
            Start or add a server…
          </button>
        )}
      </div>
      <Paged items={found} size={ROWS_PER_PAGE}>
        {({ name, description, state, reason, owners }) => (
          <Row
            key={name}
            icon={state === 'hidden' ? 'eye-closed' : 'eye'}
            name={name}
            note={reason}
            tag={state}
            tone={state === 'exposed' ? 'active' : undefined}
            actions={
              <Action
                icon="link"
                label={`Assign ${name} to a skill…`}
                onClick={() => run('assignTool', name)}
              />
            }
          >
            <p>{description}</p>
            <p class="detail">{reason}</p>
            {owners.map(({ name: owner, pattern }) => (
              <button
                key={`${owner} ${pattern}`}
                class="link stop"
                onClick={() => run('unassignTool', pattern, owner)}
              >
                Unassign {/[*?]/.test(pattern) && pattern} from {owner}
              </button>
            ))}
          </Row>
        )}
      </Paged>
    </Pane>
  );
}
