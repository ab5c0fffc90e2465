import type { JSX } from 'preact';
import type { Message } from '../../src/vscode/sidebar/protocol';
import { run } from '../host';
import { Pane } from '../parts';

type Host = Message<'hooks'>['hosts'][number];

/** Settings alone do not show that a host loads the hook. Only a prompt that it has routed does. */
export function Hooks({ hosts }: { hosts: readonly Host[] }): JSX.Element {
  const installed = hosts.filter(({ isInstalled }) => isInstalled);
  const isSilent = installed.some(({ lastHeard }) => lastHeard === undefined);
  return (
    <Pane
      title="Hooks"
      note={installed.length === 0 ? 'not set up' : isSilent ? 'not heard from' : 'heard from'}
    >
      <div class="inset">
        {hosts.map((host) => (
          <p key={host.title}>
            {host.title}: {stateOf(host)}
          </p>
        ))}
        <button class="link stop" onClick={() => run('setup')}>
          Set up a host…
        </button>
      </div>
    </Pane>
  );
}

function stateOf({ isInstalled, lastHeard }: Host): string {
  if (lastHeard === undefined)
    return isInstalled ? 'set up, but not heard from yet. Send a prompt in a new session.' : 'not set up.';
  // A package that the host installed by itself shows only in this way.
  return `${isInstalled ? '' : 'not set up from here, but '}last heard from ${new Date(lastHeard).toLocaleString()}.`;
}
