import { uniq } from 'es-toolkit';
import { listed, oneLine, quoted } from '../../base/wording';
import { maskSecrets } from '../../language/secrets';
import { phraseOf, wordsOf } from '../../language/words';
import type { ListEdit } from '../../library/config/edit';
import { configPathIn } from '../../library/config/layers';
import type { Entry } from '../../library/types';
import type { Catalog } from '../../routing/catalog';
import type { Decision } from '../../routing/decision';
import { isSameRequest } from '../../routing/ranking/examples';
import { routedSkillsOf, threadOf } from '../../state/history';
import { exampleFrom, type TurnRecord } from '../../state/records';
import {
  type ConfigChange,
  configPathFor,
  type Configs,
  everywhere,
  writeChanges,
} from '../../workspace/configChanges';
import type { Router } from '../../workspace/router';

/** The name under which a counter-example holds for every skill. */
const EVERY_SKILL = '*';

/** What the user said about a request. */
export interface Lesson {
  request: string;
  /** The skills that it is an example of. With none, it is a counter-example of all. */
  wanted: readonly string[];
  /** The skills that it is a counter-example of. */
  unwanted: readonly string[];
}

/** For a follow-up such as "yes, do it", the request that it follows. Empty if the journal kept none. */
export function phrasingOf(turns: readonly TurnRecord[], turn: TurnRecord): string {
  const hasOwnSubject = ({ decision, request }: TurnRecord): boolean =>
    !decision.signals.followUp || wordsOf(request).filter(({ everyday }) => !everyday).length > 1;
  const source = threadOf(turns, turn).findLast(hasOwnSubject);
  return exampleFrom((source ?? turn).request);
}

/** The skills that a "right" is worth an example for: those that the router was not sure of. */
export function unsureSkillsOf({ config }: Catalog, turn: TurnRecord): string[] {
  return routedSkillsOf(turn)
    .filter(
      ({ cause, confidence }) =>
        cause === 'chosen' || (cause === 'matched' && confidence < config.routing.auto_load_threshold),
    )
    .map(({ name }) => name);
}

/** What a turn loaded for its request, and should not have. */
export function unwantedIn({ decision }: TurnRecord, wanted: readonly string[]): string[] {
  return claimantsIn(decision).filter((name) => !wanted.includes(name));
}

/** Why a text would teach nothing, if so. */
export function faultOf(request: string): string | undefined {
  return phraseOf(storedFormOf(request)).length === 0 ? 'Type at least one word.' : undefined;
}

/** Writes lessons into the config. Returns the changes that would take them out again. */
export async function teach(configs: Configs, lessons: readonly Lesson[]): Promise<ConfigChange<ListEdit>[]> {
  const catalog = await configs.refresh();
  const changes = lessons.flatMap((lesson) => changesFor(configs, catalog, lesson));
  const made = await writeChanges(configs, changes);
  await configs.refresh();
  return made
    .reverse()
    .map(({ path, edit }) => ({ path, edit: { ...edit, kind: edit.kind === 'add' ? 'remove' : 'add' } }));
}

/** Tries the request of a lesson that has been taught, and says what came of it. */
export async function effectOf(router: Pick<Router, 'preview'>, lesson: Lesson): Promise<string> {
  const decision = await router.preview({ request: { text: lesson.request, files: [] } });
  return `${summaryOf(lesson)}${shortfallOf(decision, lesson.wanted)}`;
}

/** Adds the request to each list, and takes it off the opposite one if an earlier lesson put it there. */
function changesFor(
  configs: Configs,
  catalog: Catalog,
  { request, wanted, unwanted }: Lesson,
): ConfigChange<ListEdit>[] {
  const item = storedFormOf(request);
  const skillsNamed = (names: readonly string[]): Entry[] =>
    names.flatMap((name) => catalog.skill(name) ?? []);
  const added = (path: string, skill: string, list: string): ConfigChange<ListEdit> => ({
    path,
    edit: { kind: 'add', skill, keys: [list], item },
  });
  const outdated = catalog.config.skills.flatMap(
    ({ name, examples = [], counter_examples: against = [] }) => {
      const isWanted = wanted.includes(catalog.skill(name)?.name ?? '');
      const isLifted = isWanted || (name === EVERY_SKILL && wanted.length > 0);
      const [list, texts] = isLifted ? ['counter_examples', against] : ['examples', examples];
      return texts
        .filter((text) => isSameRequest(text, item))
        .flatMap((text) =>
          everywhere<ListEdit>(configs, { kind: 'remove', skill: name, keys: [list], item: text }),
        );
    },
  );
  if (wanted.length === 0)
    return [...outdated, added(configPathIn(configs.home), EVERY_SKILL, 'counter_examples')];
  return [
    ...outdated,
    ...skillsNamed(wanted).map((skill) => added(configPathFor(configs, skill), skill.name, 'examples')),
    ...skillsNamed(unwanted).map((skill) =>
      added(configPathFor(configs, skill), skill.name, 'counter_examples'),
    ),
  ];
}

function storedFormOf(request: string): string {
  return oneLine(maskSecrets(request));
}

/** The skills that a request's own wording loaded. */
function claimantsIn({ skills }: Decision): string[] {
  const worded = skills.filter(({ cause }) => !['pinned', 'always-on', 'kept', 'agent'].includes(cause));
  return uniq(worded.map(({ name }) => name));
}

function summaryOf({ request, wanted, unwanted }: Lesson): string {
  const shown = quoted(storedFormOf(request));
  if (wanted.length === 0) return `${shown} now loads no skill.`;
  const against = unwanted.length > 0 ? `, and a counter-example of ${listed(unwanted)}` : '';
  return `${shown} is now an example of ${listed(wanted)}${against}.`;
}

function shortfallOf(decision: Decision, wanted: readonly string[]): string {
  const missing = wanted.find((name) => !decision.skills.some((skill) => skill.name === name));
  if (missing !== undefined) {
    const reason = decision.skipped.find(({ name }) => name === missing)?.reason;
    return ` The request still does not load ${missing}${reason === undefined ? '' : `: ${reason}`}.`;
  }
  const left = claimantsIn(decision).filter((name) => !wanted.includes(name));
  return left.length > 0 ? ` The request still loads ${listed(left)}.` : '';
}
