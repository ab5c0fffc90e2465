import { difference, pull, uniq } from 'es-toolkit';
import { listed } from '../../base/wording';
import { configPathIn } from '../../library/config/layers';
import { MODES } from '../../library/config/schema';
import type { Catalog } from '../../routing/catalog';
import { applyChanges, type ConfigChange, type Configs, everywhere } from '../../workspace/configChanges';
import { type Option, pickMany, pickOne } from './dialogs';

const MODE_MEANINGS: Record<(typeof MODES)[number], string> = {
  auto: 'Never asks, and takes the best plausible skill',
  ask: 'Offers a menu whenever several skills fit',
  context: 'Asks only when unsure, and lets open files settle close calls',
};

interface Place {
  catalog: Catalog;
  configs: Configs;
  /** The config that wins. */
  path: string;
}

type Step = (place: Place) => Promise<ConfigChange[] | undefined>;

/** Goes back to its menu after each change, which is saved at once. */
export async function configure(configs: Configs): Promise<void> {
  const path = configPathIn(configs.roots[0] ?? configs.home);
  const title = `Configure routing for ${configs.roots.length > 0 ? 'this workspace' : 'all workspaces'}`;
  let catalog = await configs.refresh();
  for (;;) {
    const { routing, exclude } = catalog.config;
    const step = await pickOne<Step | undefined>(title, [
      { value: askMode, label: 'Mode', description: routing.mode },
      { value: askReasoning, label: 'Reasoning', description: routing.show_reasoning ? 'shown' : 'hidden' },
      {
        value: askPriorities,
        label: 'Priorities',
        description: routing.priority_order.join(', then ') || 'none',
      },
      { value: askExclusions, label: 'Exclusions', description: listed(exclude) || 'none' },
      { value: undefined, label: 'Done' },
    ]);
    const changes = await step?.({ catalog, configs, path });
    if (!changes) return;
    catalog = await applyChanges(configs, changes);
  }
}

const askMode: Step = async ({ path }) => {
  const options = MODES.map((mode) => ({ value: mode, label: mode, detail: MODE_MEANINGS[mode] }));
  const value = await pickOne('When should the router ask?', options);
  return value && [{ path, edit: { kind: 'set', keys: ['routing', 'mode'], value } }];
};

const askReasoning: Step = async ({ path }) => {
  const value = await pickOne('Say what was assumed, and name the strongest signal?', [
    { value: true, label: 'Show' },
    { value: false, label: 'Hide' },
  ]);
  if (value === undefined) return undefined;
  return [{ path, edit: { kind: 'set', keys: ['routing', 'show_reasoning'], value } }];
};

const askPriorities: Step = async (place) => {
  const keys = ['routing', 'priority_order'];
  const current = place.catalog.config.routing.priority_order;
  const left = await askNames(place.catalog, 'Which should win a tie?', current);
  if (!left) return undefined;
  const order: string[] = [];
  while (left.length > 1) {
    const options = left.map((name) => ({ value: [name], label: name }));
    const title = order.length === 0 ? 'Which comes first?' : `Which comes after ${order.at(-1)}?`;
    const next = await pickOne(title, [...options, { value: [...left], label: 'Keep this order' }]);
    if (!next) return undefined;
    order.push(...next);
    pull(left, next);
  }
  const removed = difference(current, [...order, ...left]);
  return [
    ...removed.flatMap((item) => everywhere(place.configs, { kind: 'remove', keys, item })),
    { path: place.path, edit: { kind: 'set', keys, value: [...order, ...left] } },
  ];
};

const askExclusions: Step = async ({ catalog, configs, path }) => {
  const keys = ['exclude'];
  const current = catalog.config.exclude;
  const chosen = await askNames(catalog, 'Which should be left out?', current);
  return (
    chosen && [
      ...difference(current, chosen).flatMap((item) => everywhere(configs, { kind: 'remove', keys, item })),
      ...difference(chosen, current).map((item): ConfigChange => ({
        path,
        edit: { kind: 'add', keys, item },
      })),
    ]
  );
};

function askNames(
  catalog: Catalog,
  title: string,
  current: readonly string[],
): Promise<string[] | undefined> {
  const entries = [...catalog.skills, ...catalog.agents];
  const plugins = uniq(entries.flatMap(({ scope, owner }) => (scope === 'plugin' && owner) || []));
  const options = uniq([...current, ...plugins, ...entries.map(({ name }) => name)]).map(
    (name): Option<string> => ({
      value: name,
      label: name,
      description: plugins.includes(name) ? 'plugin' : (catalog.skill(name) ?? catalog.agent(name))?.kind,
      picked: current.includes(name),
    }),
  );
  return pickMany(title, options);
}
