import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { counted } from '../../src/base/wording';
import type { Rivals } from '../clusters';
import { More } from '../parts';

const RIVALS_PER_PAGE = 5;

/** Says of a skill that it is loaded, or was on the last turn. */
export type Marks = ReadonlyMap<string, 'loaded' | 'last turn'>;

/**
 * One skill and its rivals as a tree, which needs no more width than a name does. A rival's own conflicts are a
 * click away, so that a group of any size stays legible.
 */
export function ConflictGraph({
  hub,
  rivals,
  marks,
}: {
  hub: string;
  rivals: Rivals;
  marks: Marks;
}): JSX.Element {
  const [chosen, choose] = useState(hub);
  const [most, setMost] = useState(RIVALS_PER_PAGE);
  const heading = useRef<HTMLDivElement>(null);
  const centre = rivals.has(chosen) ? chosen : hub;
  const all = (rivals.get(centre) ?? []).toSorted(
    (a, b) => Number(marks.has(b.name)) - Number(marks.has(a.name)),
  );
  const recentre = (name: string): void => {
    choose(name);
    heading.current?.focus();
  };
  const label = (name: string): JSX.Element => (
    <span class="spread node" data-mark={marks.get(name)}>
      <span class="name">{name}</span>
      {marks.has(name) && <span class="tag">{marks.get(name)}</span>}
    </span>
  );
  return (
    <li class="graph">
      <div class="hub" ref={heading} tabIndex={-1}>
        {label(centre)}
      </div>
      <ul aria-label={`In conflict with ${centre}`}>
        {all.slice(0, most).map(({ name, declared, reason }) => (
          <li key={name} data-declared={declared}>
            <button
              class="rival stop"
              title={`Show its ${counted(rivals.get(name)?.length ?? 0, 'conflict')}`}
              onClick={() => recentre(name)}
            >
              {label(name)}
              {!declared && <span class="unseen">inferred: </span>}
              <span class="detail">{reason}</span>
            </button>
          </li>
        ))}
      </ul>
      <More left={all.length - most} onClick={() => setMost(most + 2 * RIVALS_PER_PAGE)} />
    </li>
  );
}
