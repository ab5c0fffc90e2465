// What examples gain on real conversations: lessons after each mistake, and examples that a model wrote.
import { groupBy } from '../../src/base/collections';
import { conversationScoresOf, type Outcome, outcomeOf, scoresOf } from '../../src/features/eval/evaluation';
import type { Gatherer } from '../../src/workspace/gather';
import type { Lesson } from '../../src/features/learning/learning';
import { conversationsIn } from '../../src/features/eval/rehearsal';
import type { Entry } from '../../src/library/types';
import { NEW_CONVERSATION } from '../../src/state/conversation';
import { exampleFrom } from '../../src/state/records';
import { routersOver } from './play';
import { type Figures, routeAll } from './quality';
import type { Prompt, Suite } from './suites';

/** On the turns that come after a project's first lesson. */
export async function learningCurve(suite: Suite, gatherer: Gatherer): Promise<Record<string, Figures>> {
  const projects = [...groupBy(suite.prompts, ({ project }) => project).values()];
  const courses = [];
  for (const prompts of projects) courses.push({ prompts, ...(await takeCourse(suite, prompts, gatherer)) });
  const later = courses.flatMap(({ outcomes }) => outcomes);
  const isLater = ({ prompt }: Outcome): boolean => later.some((each) => each.prompt === prompt);

  // Lessons from other people's projects are about other things, so they show what a lesson does to unrelated turns.
  const foreign: Outcome[] = [];
  for (const course of courses) {
    const lessons = courses.filter((other) => other !== course).flatMap((other) => other.lessons);
    foreign.push(...(await routeAll({ ...taught(suite, lessons), prompts: course.prompts }, gatherer)));
  }
  const lessons = courses.flatMap((course) => course.lessons).length;
  return {
    untaught: figuresOf((await routeAll(suite, gatherer)).filter(isLater)),
    taught: { ...figuresOf(later), lessons },
    'taught by the other projects': figuresOf(foreign.filter(isLater)),
  };
}

export async function importGain(
  suite: Suite,
  rows: readonly { skill: string; examples: string[] }[],
  gatherer: Gatherer,
): Promise<Record<string, Figures>> {
  const lessons = rows.flatMap(({ skill, examples }) => {
    const wanted = suite.registry.entries
      .filter(({ path }) => path.split(/[\\/]/).at(-2) === skill)
      .map(({ name }) => name);
    return wanted.length > 0 ? examples.map((request) => ({ request, wanted, unwanted: [] })) : [];
  });
  return {
    'no examples': figuresOf(await routeAll(suite, gatherer)),
    imported: figuresOf(await routeAll(taught(suite, lessons), gatherer)),
  };
}

/** Plays one project in order, and teaches after each mistake, as `feedback wrong` would. */
async function takeCourse(
  suite: Suite,
  prompts: readonly Prompt[],
  gatherer: Gatherer,
): Promise<{ lessons: Lesson[]; outcomes: Outcome[] }> {
  const lessons: Lesson[] = [];
  const outcomes: Outcome[] = [];
  let routerFor = routersOver(suite, gatherer);
  for (const turns of conversationsIn(prompts)) {
    let [conversation, earlier, task] = [NEW_CONVERSATION, [] as string[], ''];
    for (const prompt of turns) {
      const played = await routerFor(prompt).rehearse(
        { request: { text: prompt.query, files: [] } },
        conversation,
      );
      const outcome = { ...outcomeOf(prompt, played.decision, 'skills'), earlier };
      if (lessons.length > 0) outcomes.push(outcome);
      if (!played.decision.signals.followUp || task === '') task = prompt.query;
      const lesson = lessonFrom(outcome, task);
      if (lesson) {
        lessons.push(lesson);
        routerFor = routersOver(taught(suite, lessons), gatherer);
      }
      [conversation, earlier] = [played.conversation, [...earlier, ...outcome.loaded]];
    }
  }
  return { lessons, outcomes };
}

function lessonFrom(
  { prompt: { expect = [], allow = [] }, loaded, earlier = [] }: Outcome,
  task: string,
): Lesson | undefined {
  const unwanted = loaded.filter((name) => ![...expect, ...allow, ...earlier].includes(name));
  const isMissed = expect.length > 0 && !expect.some((name) => [...loaded, ...earlier].includes(name));
  return isMissed || unwanted.length > 0
    ? { request: exampleFrom(task), wanted: expect.slice(0, 1), unwanted }
    : undefined;
}

function taught(suite: Suite, lessons: readonly Lesson[]): Suite {
  const requests = (applies: (lesson: Lesson) => boolean): string[] =>
    lessons.filter(applies).map(({ request }) => request);
  const entries = suite.registry.entries.map((entry): Entry => ({
    ...entry,
    examples: requests(({ wanted }) => wanted.includes(entry.name)),
    counterExamples: requests(({ wanted, unwanted }) => wanted.length === 0 || unwanted.includes(entry.name)),
  }));
  return { ...suite, registry: { ...suite.registry, entries } };
}

function figuresOf(outcomes: readonly Outcome[]): Figures {
  const { served, reached, noise } = conversationScoresOf(outcomes);
  return { turns: outcomes.length, hitAt1: scoresOf(outcomes).hitAt1, served, reached, noise };
}
