import { uniq } from 'es-toolkit';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { compareText, groupBy } from '../../src/base/collections';
import { counted, figure } from '../../src/base/wording';
import { ENTRY_STATES } from '../../src/features/inspect/entryStates';
import type { Message } from '../../src/vscode/sidebar/protocol';
import { Filter, TextField } from '../controls';
import { useKept } from '../host';
import { Paged, Pane, searchFor, Twistie } from '../parts';
import { EntryRow, type Listed } from './entryRow';
import { Problem } from './problems';

/** With more than this, the groups start closed, unless a filter is set. */
const MOST_SHOWN_OPEN = 40;
const ROWS_PER_PAGE = 15;
const STATES = [...ENTRY_STATES, 'problem'];

interface Props {
  registry: Message<'registry'>;
  states: Message<'activity'>['states'];
  pins: string[];
}

export function Registry(props: Props): JSX.Element {
  const counts = [...groupBy(props.registry.entries, ({ kind }) => kind)];
  return (
    <Pane title="Registry" note={counts.map(([kind, all]) => counted(all.length, kind)).join(', ')}>
      <Entries {...props} />
    </Pane>
  );
}

function Entries({ registry, states, pins }: Props): JSX.Element {
  const [search, setSearch] = useKept<string>('search', '');
  const [kind, setKind] = useKept<string>('kind', '');
  const [chosenSource, setSource] = useKept<string>('source', '');
  const [state, setState] = useKept<string>('state', '');
  const { listed, loose, sources } = useMemo(() => prepare(registry), [registry]);
  const source = sources.includes(chosenSource) ? chosenSource : '';

  const matches = searchFor(search);
  const isInState = ({ entry, problems }: Listed): boolean =>
    state === (states[entry.path] ?? 'unloaded') ||
    (state === 'problem' && problems.length > 0) ||
    (state === 'manual-only' && entry.manualOnly);
  const found = listed.filter(
    (each) =>
      (!kind || each.entry.kind === kind) &&
      (!source || each.entry.source === source) &&
      (!state || isInState(each)) &&
      matches(each.text),
  );
  const isFiltered = found.length < listed.length;
  return (
    <>
      <div class="inset">
        <TextField label="Search the registry" value={search} onChange={setSearch} />
        <div class="filters">
          <Filter label="Kind" options={['skill', 'agent', 'command']} value={kind} onChange={setKind} />
          <Filter label="Source" options={sources} value={source} onChange={setSource} />
          <Filter label="State" options={STATES} value={state} onChange={setState} />
        </div>
        <p class="detail" role="status">
          {isFiltered &&
            (found.length > 0 ? `${figure(found.length)} of ${figure(listed.length)}` : 'Nothing matches.')}
        </p>
        <Paged items={loose} size={3}>
          {(problem) => <Problem {...problem} />}
        </Paged>
      </div>
      {[...groupBy(found, ({ entry }) => entry.capability)].map(([capability, members]) => (
        <Group
          // A new search starts afresh, so that no hit hides in a group that was closed before.
          key={[capability, search, kind, source, state].join('\n')}
          capability={capability}
          members={members}
          states={states}
          pins={pins}
          startsOpen={isFiltered || found.length <= MOST_SHOWN_OPEN}
        />
      ))}
    </>
  );
}

function Group(
  props: { capability: string; members: Listed[]; startsOpen: boolean } & Pick<Props, 'states' | 'pins'>,
): JSX.Element {
  const { capability, members, startsOpen, states, pins } = props;
  const [open, setOpen] = useState(startsOpen);
  return (
    <div class="group" role="group" aria-label={capability}>
      <div class="row">
        <button class="stop" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Twistie open={open} />
          <span class="text">{capability}</span>
          <span class="badge">{figure(members.length)}</span>
        </button>
      </div>
      {open && (
        <Paged items={members} size={ROWS_PER_PAGE}>
          {(member) => (
            <EntryRow
              key={member.entry.path}
              {...member}
              state={states[member.entry.path]}
              isPinned={member.entry.canLoad && pins.includes(member.entry.name)}
            />
          )}
        </Paged>
      )}
    </div>
  );
}

/** `loose` are the problems that have no entry to stand by, such as a file that cannot be read. */
function prepare({ entries, problems }: Props['registry']): {
  listed: Listed[];
  loose: Listed['problems'];
  sources: string[];
} {
  const byPath = groupBy(problems, ({ path }) => path);
  const paths = new Set(entries.map(({ path }) => path));
  const listed = entries
    .toSorted(
      (a, b) =>
        Number(a.capability === 'Other') - Number(b.capability === 'Other') ||
        compareText(a.capability, b.capability) ||
        compareText(a.name, b.name),
    )
    .map((entry) => ({
      entry,
      problems: byPath.get(entry.path) ?? [],
      text: [entry.name, entry.capability, entry.description, ...entry.triggers].join(' ').toLowerCase(),
    }));
  return {
    listed,
    loose: problems.filter(({ path }) => !paths.has(path)),
    sources: uniq(entries.map(({ source }) => source)),
  };
}
