import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { figure } from '../../src/base/wording';
import type { ConflictView, Message } from '../../src/vscode/sidebar/protocol';
import { hubsOf, rivalsOf } from '../clusters';
import { TextField } from '../controls';
import { useKept } from '../host';
import { Action, Paged, Pane, searchFor } from '../parts';
import { ConflictGraph, type Marks } from './conflictGraph';

const GRAPHS_PER_PAGE = 4;
const ROWS_PER_PAGE = 15;

interface Props {
  conflicts: ConflictView[];
  activity: Message<'activity'>;
}

export function Conflicts(props: Props): JSX.Element {
  const { length } = props.conflicts;
  return (
    <Pane title="Conflicts" note={figure(length)}>
      <div class="inset">
        {length > 0 ? <ConflictMap {...props} /> : <p class="detail">Any skills can load together.</p>}
      </div>
    </Pane>
  );
}

function ConflictMap({ conflicts, activity }: Props): JSX.Element {
  const [search, setSearch] = useKept<string>('conflict search', '');
  const [asList, setAsList] = useKept<boolean>('conflicts as list', false);
  const marks = marksOf(activity);
  const matches = searchFor(search);
  const found = useMemo(
    () =>
      conflicts.filter(({ first, second, reason }) => matches(`${first} ${second} ${reason}`.toLowerCase())),
    [conflicts, search],
  );
  const rivals = useMemo(() => rivalsOf(found), [found]);
  const marked = (name: string): string => (marks.has(name) ? `${name} (${marks.get(name)})` : name);
  return (
    <>
      {(conflicts.length > GRAPHS_PER_PAGE || search !== '') && (
        <TextField label="Search the conflicts" value={search} onChange={setSearch} />
      )}
      <div class="key">
        <span class="detail" hidden={asList}>
          <span class="stroke" data-declared="true" /> declared <span class="stroke" /> inferred
        </span>
        <Action icon="list-flat" label="Show as a list" pressed={asList} onClick={() => setAsList(!asList)} />
      </div>
      {found.length === 0 && <p class="detail">Nothing matches.</p>}
      {asList ? (
        <Paged key="list" items={found} size={ROWS_PER_PAGE}>
          {({ first, second, declared, reason }) => (
            <li class="pair">
              {marked(first)} ↔ {marked(second)}
              <span class="detail">{declared ? reason : `inferred: ${reason}`}</span>
            </li>
          )}
        </Paged>
      ) : (
        <Paged key="graph" items={hubsOf(rivals, (name) => marks.has(name))} size={GRAPHS_PER_PAGE}>
          {(hub) => <ConflictGraph key={hub} hub={hub} rivals={rivals} marks={marks} />}
        </Paged>
      )}
    </>
  );
}

function marksOf({ stillLoaded, lastTurn }: Props['activity']): Marks {
  const skillsIn = (budget = stillLoaded): string[] =>
    budget.segments.filter(({ kind }) => kind === 'skill').map(({ label }) => label);
  return new Map([
    ...skillsIn(lastTurn).map((name) => [name, 'last turn'] as const),
    ...skillsIn(stillLoaded).map((name) => [name, 'loaded'] as const),
  ]);
}
