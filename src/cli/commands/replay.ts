import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { sumBy, uniq, uniqBy } from 'es-toolkit';
import { groupBy } from '../../base/collections';
import { orRefuse, Refusal, whyUnreadable } from '../../base/errors';
import { OWNER_ONLY, writeAtomically } from '../../base/files';
import { jsonLineOf } from '../../base/json';
import { realPathOf } from '../../base/paths';
import { toPlainText } from '../../base/render';
import { anyOfTitles, counted, listed, oneLine, quoted } from '../../base/wording';
import { type Lesson, teach } from '../../features/learning/learning';
import {
  openTranscript,
  type Transcript,
  transcriptPathsIn,
  withFirstAncestors,
} from '../../features/replay/read';
import { Replay, type Sample } from '../../features/replay/replay';
import { replayReport } from '../../features/replay/report';
import { ROOTS } from '../../hosts/rules';
import { ADAPTERS } from '../../hosts/table';
import { maskSecrets } from '../../language/secrets';
import { exampleFrom } from '../../state/records';
import { configsOf } from '../../workspace/configChanges';
import { isConfirmed } from '../questions';
import type { CommonOptions, Shell } from '../shell';

const HOSTS_WITH_TRANSCRIPTS = ADAPTERS.filter(({ transcripts }) => transcripts);
const MOST_NAMED_FILES = 3;
/** Each goes into a config that people read. */
const MOST_LESSONS_A_SKILL = 5;

export interface ReplayOptions extends CommonOptions {
  export?: string;
  force?: boolean;
  learn?: boolean;
  yes?: boolean;
}

/** The samples of one host in one workspace. */
interface Batch {
  cwd: string;
  host: string;
  /** Its project's folder is gone, so this workspace stands in. */
  isGone: boolean;
  samples: Sample[];
}

export async function replay(shell: Shell, options: ReplayOptions, paths: string[]): Promise<void> {
  const { folders } = shell;
  const here = shell.rootsOf(options)[0];
  const transcripts = await findTranscripts(shell, paths);
  if (transcripts.some(({ path }) => path === realPathOf(options.export ?? '')))
    throw new Refusal(`${options.export} is a transcript. Export to another file.`);
  if (options.export !== undefined && !options.force && existsSync(options.export))
    throw new Refusal(`${options.export} exists already. To replace it, add --force.`);
  // A conversation is routed with its own project's skills, unless that is gone or the user names a workspace.
  const placed = transcripts.map((transcript) => {
    const { cwd = here, adapter } = transcript;
    const isGone = options.cwd === undefined && !existsSync(cwd);
    const root = options.cwd !== undefined || isGone ? here : ROOTS.projectAround(cwd, folders.home);
    return { transcript, place: { cwd: root, host: adapter.name, isGone } };
  });

  const played = new Replay();
  const batches: Batch[] = [];
  const onProgress = shell.progressOf(`Replaying ${counted(transcripts.length, 'transcript')}`);
  const total = sumBy(transcripts, ({ bytes }) => bytes);
  let done = 0;
  for (const own of groupBy(placed, ({ place }) => JSON.stringify(place)).values()) {
    const batch: Batch = { ...own[0]!.place, samples: [] };
    batches.push(batch);
    const place = { cwd: batch.cwd, caller: { host: batch.host } };
    await shell.withWorkspace(place, async ({ catalog, router }) => {
      for (const { transcript } of own) {
        batch.samples.push(...(await played.play(transcript, await catalog(), router)));
        onProgress((done += transcript.bytes), total);
      }
    });
  }

  const figures = played.figures();
  if (options.json) shell.printJson(figures);
  else if (figures.prompts > 0) shell.print(toPlainText(replayReport(figures)));
  if (figures.prompts === 0)
    return shell.say(
      `No prompt was found. Name a folder with transcripts of ${anyOfTitles(HOSTS_WITH_TRANSCRIPTS)}.`,
    );
  if (figures.installed === 0) shell.say('No skill is installed, so there was nothing to load.');
  const gone = placed.filter(({ place }) => place.isGone).length;
  if (gone > 0)
    shell.say(`This workspace’s skills stood in for ${counted(gone, 'transcript')} whose project is gone.`);
  if (figures.tornLines > 0) shell.say(`Skipped ${counted(figures.tornLines, 'torn line')}.`);
  if (options.export !== undefined) exportSamples(shell, options.export, batches);
  if (options.learn) await learn(shell, batches, options);
}

async function findTranscripts(shell: Shell, named: readonly string[]): Promise<Transcript[]> {
  const usual = HOSTS_WITH_TRANSCRIPTS.flatMap(
    ({ transcripts }) => transcripts?.folders(shell.folders) ?? [],
  );
  const paths = (named.length > 0 ? named : usual.filter(existsSync)).flatMap((path) =>
    orRefuse(`${path} cannot be read.`, () => transcriptPathsIn(realPathOf(path) ?? resolve(path))),
  );
  const transcripts: Transcript[] = [];
  const faults: string[] = [];
  for (const path of new Set(paths)) {
    const found = await openTranscript(path, HOSTS_WITH_TRANSCRIPTS).catch(
      (error: unknown) => void faults.push(`${path}: ${whyUnreadable(error)}`),
    );
    if (found) transcripts.push(found);
  }
  for (const fault of faults.slice(0, MOST_NAMED_FILES)) shell.say(`Skipped ${fault}`);
  if (faults.length > MOST_NAMED_FILES)
    shell.say(`Skipped ${counted(faults.length - MOST_NAMED_FILES, 'more file')}.`);
  if (faults.length > 0 && transcripts.length === 0) throw new Refusal('No transcript could be read.');
  return withFirstAncestors(transcripts);
}

/** Only a prompt on which a skill was invoked has a label. Of the others, nobody knows what they needed. */
function exportSamples(shell: Shell, path: string, batches: readonly Batch[]): void {
  const lines = batches.flatMap(({ host, samples }) =>
    samples.map(({ request, invoked }) =>
      jsonLineOf({ query: maskSecrets(request), expect: invoked, source: host }),
    ),
  );
  if (lines.length === 0) return shell.say(`No prompt invoked a skill, so ${path} was not written.`);
  writeAtomically(path, lines.join(''), { mode: OWNER_ONLY.file });
  shell.say(`Wrote ${counted(lines.length, 'prompt')} to ${path}, labelled with what was invoked.`);
}

async function learn(shell: Shell, batches: readonly Batch[], options: ReplayOptions): Promise<void> {
  const { yes } = options;
  const id = crypto.randomUUID();
  const undo: Awaited<ReturnType<typeof teach>> = [];
  let offered = 0;
  // Another project's prompts do not belong in a config that this one's team shares.
  for (const { cwd, host, samples } of batches.filter(({ isGone }) => !isGone)) {
    const accepted: Lesson[] = [];
    for (const lesson of lessonsIn(samples)) {
      const offer = `${quoted(lesson.request)} as an example of ${listed(lesson.wanted)}`;
      offered++;
      if (yes || !process.stdin.isTTY) shell.say(`${yes ? 'Adding' : 'On offer:'} ${offer}`);
      if (yes || (await isConfirmed(oneLine(`Add ${offer}?`)))) accepted.push(lesson);
    }
    if (accepted.length === 0) continue;
    await shell.withWorkspace({ cwd, caller: { host } }, async (workspace) =>
      undo.push(...(await teach(configsOf(workspace, workspace.roots), accepted))),
    );
    if (undo.length > 0)
      await shell.withWorkspace(options, ({ store }) => store.undoLog.put({ id, changes: undo }));
  }
  const taught = undo.filter(({ edit }) => edit.kind === 'remove').length;
  const files = listed(uniq(undo.map(({ path }) => path)));
  if (taught > 0)
    shell.say(
      `Added ${counted(taught, 'example')} to ${files}. To take them out again: context-router feedback undo`,
    );
  else if (offered > 0 && !yes) shell.say('Nothing was learnt. To accept them all, add --yes.');
  else shell.say('There is nothing new to learn.');
}

/** The latest requests on which the router would not have loaded the skill. */
function lessonsIn(samples: readonly Sample[]): Lesson[] {
  const lessons = samples
    .filter(({ fate }) => fate !== 'loaded')
    .map(({ request, invoked }) => ({
      request: exampleFrom(request),
      wanted: invoked.slice(0, 1),
      unwanted: [],
    }));
  const distinct = uniqBy(lessons, ({ request }) => request);
  const bySkill = groupBy(distinct, ({ wanted }) => wanted[0]);
  return [...bySkill.values()].flatMap((own) => own.slice(-MOST_LESSONS_A_SKILL));
}
