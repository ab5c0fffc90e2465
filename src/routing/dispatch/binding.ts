import { getOrCreate, lazy } from '../../base/collections';
import { bareName } from '../../registry/names';
import type { Entry } from '../../registry/types';
import { sentencesOf } from '../../text/markdown';
import { phraseOf, wordsOf } from '../../text/words';
import { abilitiesOf } from '../abilities';
import type { Catalog } from '../catalog';
import { contextEvidence, namedTechnologiesOf, preferenceOrder } from '../ranking/context';
import { rankEntries } from '../ranking/entries';
import { readSignals } from '../signals';
import { technologiesIn } from '../signals/vocabulary';
import { DISPATCH } from '../tuning';
import { PLAIN_NAME_WORDS, type Role, ROLES } from './data/roles';
import type { Task } from './task';
import { rowsOf, vocabularyOf, wordingOf } from './vocabulary';

interface Binding {
  entry: Entry;
  isNamedForRole: boolean;
  /** The stems of its name that narrow it down further than the role does. */
  narrowing: string[];
  technologies: string[];
}

const rolesIn = vocabularyOf(rowsOf(ROLES));
const plainStems = lazy(() => new Set(phraseOf(PLAIN_NAME_WORDS)));

/** The installed agent that fits the first role that any fits. `rust-debugger` fits only work in Rust. */
export function agentFor(catalog: Catalog, roles: readonly Role[], task: Task): Entry | undefined {
  const isInPlay = (technology: string): boolean => task.technologies.includes(technology);
  const isAble = ({ entry }: Binding): number => Number(isAbleTo(entry, task));
  const suits = ({ technologies }: Binding): number =>
    technologies.some(isInPlay) ? 2 : Number(technologies.length === 0);
  const contextOf = contextEvidence(catalog, task.files);
  const priorityOf = preferenceOrder(catalog.config.routing.priority_order);
  for (const role of roles) {
    const [best] = bindings(catalog, catalog.agents, role)
      .filter(({ entry }) => !task.ruledOut.includes(entry))
      .filter(
        ({ narrowing, technologies }) =>
          technologies.some(isInPlay) || technologiesIn(narrowing).length === 0,
      )
      .sort(
        (a, b) =>
          isAble(b) - isAble(a) ||
          contextOf(a.entry).rulePlace - contextOf(b.entry).rulePlace ||
          priorityOf(a.entry) - priorityOf(b.entry) ||
          suits(b) - suits(a),
      );
    if (best) return best.entry;
  }
  return undefined;
}

export function isAbleTo(agent: Entry, { needsEdits }: Task): boolean {
  return !needsEdits || abilitiesOf(agent).has('edit');
}

/** A skill that is named for the role and for nothing that the request leaves unsaid, such as a product. */
export function skillFor(catalog: Catalog, role: Role, task: Task): Entry | undefined {
  const isInPlay = (word: string): boolean => task.stems.includes(word) || task.technologies.includes(word);
  return bindings(catalog, catalog.skills, role).find(
    ({ isNamedForRole, narrowing, technologies }) =>
      isNamedForRole && [...narrowing, ...technologies].every(isInPlay),
  )?.entry;
}

/** The entries that fit a role: those named for it, the plainest first, and otherwise as the ranker orders them. */
function bindings(catalog: Catalog, among: readonly Entry[], role: Role): Binding[] {
  const byRole = getOrCreate(catalog.derive(boundSoFar), among, () => new Map());
  return getOrCreate(byRole, role, () => {
    const signals = readSignals({ text: ROLES[role], files: [] });
    const bind = (entry: Entry): Binding => ({
      entry,
      isNamedForRole: roleWordsIn(bareName(entry), role).length > 0,
      narrowing: wordsOf(bareName(entry))
        .filter(({ stem, everyday }) => !everyday && !plainStems().has(stem) && !signals.stems.includes(stem))
        .map(({ stem }) => stem),
      technologies: namedTechnologiesOf(entry),
    });
    const distance = ({ isNamedForRole, narrowing }: Binding): number =>
      isNamedForRole ? Math.sign(narrowing.length) : 2;
    return rankEntries(catalog, signals, { among })
      .map(({ entry }) => bind(entry))
      .filter((binding) => !binding.entry.manualOnly && fits(binding, role))
      .sort((a, b) => distance(a) - distance(b));
  });
}

/** The ranker's best may still be unrelated: a `culture-architect` designs no software. */
function fits({ entry, isNamedForRole, narrowing }: Binding, role: Role): boolean {
  const { description } = entry;
  const name = bareName(entry);
  const { confirming, throughout, opening, brief } = DISPATCH.roleWords;
  const inAll = roleWordsIn(`${name} ${description}`, role).length;
  // A skill is called after a verb, which may have any object: `migrate` need not be about databases.
  if (isNamedForRole) return (narrowing.length === 0 && entry.kind === 'agent') || inAll >= confirming;
  if (inAll >= throughout && roleWordsIn(sentencesOf(description)[0] ?? '', role).length >= confirming)
    return true;
  if (rolesIn(wordingOf(name)).length > 0) return false;

  const words = wordsOf(description).map(({ text }) => text);
  const first = rolesIn(wordingOf(words.slice(0, opening).join(' ')));
  const opensWithRole = first.some(({ value, phrase }) => value === role && phrase === first[0]?.phrase);
  return opensWithRole && (inAll >= confirming || words.length <= brief);
}

function roleWordsIn(text: string, role: Role): string[] {
  return rolesIn(wordingOf(text)).flatMap(({ value, phrase }) => (value === role ? phrase : []));
}

function boundSoFar(): Map<readonly Entry[], Map<Role, Binding[]>> {
  return new Map();
}
