import { uniq } from 'es-toolkit';
import { listed } from '../../base/wording';
import { applyChanges, type Change, type Configs, everywhere } from '../../engine/configChanges';
import { configPathIn } from '../../registry/config/layers';
import { MODES } from '../../registry/config/schema';
import type { Catalog } from '../../routing/catalog';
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

type Step = (place: Place) => Promise<Change[] | undefined>;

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
      { value: askPriorities, label: 'Priorities', description: listed(routing.priority_order) || 'none' },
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

const askPriorities: Step = (place) =>
  askList(
    place,
    'Which should win a tie?',
    ['routing', 'priority_order'],
    place.catalog.config.routing.priority_order,
  );

const askExclusions: Step = (place) =>
  askList(place, 'Which should be left out?', ['exclude'], place.catalog.config.exclude);

async function askList(
  { catalog, configs, path }: Place,
  title: string,
  keys: string[],
  current: readonly string[],
): Promise<Change[] | undefined> {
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
  const chosen = await pickMany(title, options);
  if (!chosen) return undefined;
  const removed = current.filter((item) => !chosen.includes(item));
  const added = chosen.filter((item) => !current.includes(item));
  return [
    ...removed.flatMap((item) => everywhere(configs, { kind: 'remove', keys, item })),
    ...added.map((item): Change => ({ path, edit: { kind: 'add', keys, item } })),
  ];
}
