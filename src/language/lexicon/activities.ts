/** What a person can be doing. `training/README.md` defines each. */
// prettier-ignore
export const ACTIVITIES = [
  'debug', 'build', 'edit', 'test', 'verify', 'review', 'feedback', 'plan', 'brainstorm', 'explain', 'research',
  'docs', 'git', 'release', 'refactor', 'performance', 'security', 'design', 'ops', 'run', 'reply', 'other',
] as const;
export type Activity = (typeof ACTIVITIES)[number];

/** Chances from 0 to 1. Those that are left out are negligible. */
export type Activities = Partial<Record<Activity, number>>;

/** These call for no method, whatever their words are about. */
export const ROUTINE: readonly Activity[] = ['edit', 'run', 'reply'];

/** These are no work to hand to an agent. */
export const TALK: readonly Activity[] = ['explain', 'reply', 'other'];

/** These are too broad to pick a skill by. */
export const FORMLESS: readonly Activity[] = [...new Set([...ROUTINE, ...TALK]), 'build'];

export function chanceOf(activities: Activities, among: readonly Activity[]): number {
  return among.reduce((sum, activity) => sum + (activities[activity] ?? 0), 0);
}

/** For a reason: the request reads like this. */
// prettier-ignore
export const READS_LIKE: Partial<Record<Activity, string>> = {
  debug: 'a bug report', test: 'work on tests', verify: 'a final check', review: 'a call for review', plan: 'planning',
  feedback: 'review comments to act on', brainstorm: 'a search for ideas', docs: 'writing docs', git: 'git work',
  release: 'a release', refactor: 'refactoring', performance: 'a speed problem', security: 'a security concern',
  design: 'design work', ops: 'operations work',
};
