import { unique } from '../base/collections';
import type { Catalog } from './catalog';
import { type Dispatched, dispatchRequest } from './dispatch/dispatch';
import type { Brought, RouteInput, Standing } from './input';
import { type Selection, selectSkills } from './selection';
import type { Signals } from './signals';

export interface Chosen {
  dispatched: Dispatched;
  selection: Selection;
  /** The turn that this one follows up. */
  previous?: Standing['previous'];
}

/** The agent and skills for a request: as the user settled them, as the last turn had them, or as its words ask. */
export function choose(
  catalog: Catalog,
  { choice, standing, toolbox, similarities }: RouteInput,
  signals: Signals,
): Chosen {
  const dispatchTo = (earlierAgent?: string | null): Dispatched =>
    dispatchRequest(catalog, signals, {
      chosenAgent: choice.agent,
      earlierAgent,
      toolbox,
      similarities: similarities?.entries,
    });
  const dispatched = dispatchTo();
  const selection = selectSkills(catalog, signals, {
    similarities: similarities?.entries,
    favouredPlugins: dispatched.plugins,
    unasked: choice.unasked,
  });
  const settled = { ...selection, picks: [], options: [], offer: undefined, assumed: [] };
  if (choice.skills?.length === 0) return { dispatched: { ...dispatched, skills: [] }, selection: settled };
  if (choice.skills) return { dispatched, selection: settled };

  const { previous } = standing;
  if (previous && followsUp(previous, signals, selection)) {
    const own = previous.agent === null ? dispatched : dispatchTo(previous.agent);
    // A route's tools pass the limits of its agent, which must not hold for another's.
    const routes = [null, previous.agent].includes(own.dispatch.agent) ? previous.routes : undefined;
    return { dispatched: routes ? along(own, routes) : own, selection: settled, previous };
  }
  // There is nothing to ask where the user has pinned one of the answers.
  const isAnswered = standing.pins.some(({ name }) => selection.options.includes(name));
  return { dispatched, selection: isAnswered ? settled : selection };
}

/** A stray word in "yes, with that version" may match a skill, but only a sure match ends the subject. */
function followsUp(
  previous: NonNullable<Standing['previous']>,
  { summary, hasSubject }: Signals,
  { picks, assumed }: Selection,
): boolean {
  const isStray = !hasSubject && previous.skills.length > 0 && assumed.length === picks.length;
  return summary.followUp && (picks.length === 0 || isStray);
}

function along(dispatched: Dispatched, { docs, notes, tools }: Brought): Dispatched {
  const { dispatch } = dispatched;
  return {
    ...dispatched,
    tools: unique([...tools, ...dispatched.tools]),
    dispatch: {
      ...dispatch,
      docs: unique([...docs, ...dispatch.docs]),
      notes: unique([...notes, ...dispatch.notes]),
    },
  };
}
