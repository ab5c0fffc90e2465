import { uniq } from 'es-toolkit';
import { chanceOf, FORMLESS } from '../../language/lexicon/activities';
import type { Catalog } from '../catalog';
import { type Dispatched, dispatchRequest } from '../dispatch/dispatch';
import type { PreviousTurn, RouteInput } from '../input';
import { REQUEST } from '../tuning';
import { type Selection, selectSkills } from './skills';

export interface Chosen {
  dispatched: Dispatched;
  selection: Selection;
  /** The turn that this one follows up. */
  previous?: PreviousTurn;
}

/** The agent and skills for a request: as the user settled them, as the last turn had them, or as its words ask. */
export function choose(catalog: Catalog, input: RouteInput): Chosen {
  const { reading, choice, memory, toolbox, limits } = input;
  const similarities = input.similarities?.entries;
  const dispatchTo = (earlierAgent?: string | null): Dispatched =>
    dispatchRequest(catalog, reading, { chosenAgent: choice.agent, earlierAgent, toolbox, similarities });
  const dispatched = dispatchTo();
  const selection = selectSkills(catalog, reading, {
    similarities,
    favouredPlugins: dispatched.plugins,
    ...limits,
  });
  const settled = { ...selection, picks: [], options: [], offer: undefined, assumed: [] };
  if (choice.skills) {
    const skills = choice.skills.length > 0 ? dispatched.skills : [];
    return { dispatched: { ...dispatched, skills }, selection: { ...settled, shortlist: [] } };
  }

  const { previous } = memory;
  // A stray word in "yes, with that version" may match a skill. Only a sure match or other work ends the last task.
  const isOtherWork = 1 - chanceOf(reading.activities, FORMLESS) >= REQUEST.surely;
  const doubtful = previous?.skills.length && !isOtherWork ? selection.assumed.length : 0;
  const isOwnMatch = selection.picks.length > doubtful;
  if (previous && reading.stance === 'follow-up' && !isOwnMatch) {
    const own = previous.agent === null ? dispatched : dispatchTo(previous.agent);
    // A route's tools bypass its agent's tool limits, so do not carry them over to a different agent.
    const routes = [null, previous.agent].includes(own.dispatch.agent) ? previous.routes : undefined;
    const shortlist = uniq([...selection.assumed, ...selection.shortlist]);
    return { dispatched: routes ? along(own, routes) : own, selection: { ...settled, shortlist }, previous };
  }
  // There is nothing to ask where the user has pinned one of the answers.
  const isAnswered = memory.pins.some(({ name }) => selection.options.includes(name));
  return { dispatched, selection: isAnswered ? settled : selection };
}

function along(
  dispatched: Dispatched,
  { docs, notes, tools }: NonNullable<PreviousTurn['routes']>,
): Dispatched {
  const { dispatch } = dispatched;
  return {
    ...dispatched,
    tools: uniq([...tools, ...dispatched.tools]),
    dispatch: {
      ...dispatch,
      docs: uniq([...docs, ...dispatch.docs]),
      notes: uniq([...notes, ...dispatch.notes]),
    },
  };
}
