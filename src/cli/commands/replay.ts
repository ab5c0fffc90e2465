import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { sumBy, uniq, uniqBy } from 'es-toolkit';
import { groupBy } from '../../base/collections';
import { Refusal, whyUnreadable } from '../../base/errors';
import { OWNER_ONLY, writeAtomically } from '../../base/files';
import { realPathOf } from '../../base/paths';
import { type UserFolders, userFolders } from '../../base/userFolders';
import { counted, listed, oneLine, quoted } from '../../base/wording';
import { type Lesson, teach } from '../../features/learning/learning';
import {
  HOSTS_WITH_TRANSCRIPTS,
  openTranscript,
  type Transcript,
  transcriptPathsIn,
  withFirstAncestors,
} from '../../features/replay/read';
import { Replay, type Sample } from '../../features/replay/replay';
import { toPlainText } from '../../base/render';
import { replayReport } from '../../features/replay/report';
import { exampleFrom } from '../../state/records';
import { maskSecrets } from '../../language/secrets';
import { projectAround, workspaceRootOf } from '../../workspace/roots';
import { isConfirmed, jsonLineOf, printJson, progressOf, say } from '../terminal';
import { type CommonOptions, configsOf, withWorkspace } from '../workspace';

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

export async function replay(paths: readonly string[], options: ReplayOptions): Promise<void> {
  const folders = userFolders();
  const here = workspaceRootOf(options.cwd, folders.home);
  const transcripts = await findTranscripts(paths, folders);
  if (transcripts.some(({ path }) => path === realPathOf(options.export ?? '')))
    throw new Refusal(`${options.export} is a transcript. Export to another file.`);
  if (options.export !== undefined && !options.force && existsSync(options.export))
    throw new Refusal(`${options.export} exists already. To replace it, add --force.`);
  // A conversation is routed with its own project's skills, unless that is gone or the user names a workspace.
  const isGone = ({ cwd }: Transcript): boolean =>
    options.cwd === undefined && cwd !== undefined && !existsSync(cwd);
  const rootOf = (transcript: Transcript): string =>
    options.cwd !== undefined || isGone(transcript)
      ? here
      : projectAround(transcript.cwd ?? here, folders.home);

  const played = new Replay();
  const batches: Batch[] = [];
  const onProgress = progressOf(`Replaying ${counted(transcripts.length, 'transcript')}`);
  const total = sumBy(transcripts, ({ bytes }) => bytes);
  let done = 0;
  for (const own of groupBy(
    transcripts,
    (each) => `${each.adapter.name} ${isGone(each)} ${rootOf(each)}`,
  ).values()) {
    const batch: Batch = {
      cwd: rootOf(own[0]!),
      host: own[0]!.adapter.name,
      isGone: isGone(own[0]!),
      samples: [],
    };
    batches.push(batch);
    await withWorkspace({ cwd: batch.cwd, caller: { host: batch.host } }, async ({ catalog, router }) => {
      for (const transcript of own) {
        batch.samples.push(...(await played.play(transcript, await catalog(), router)));
        onProgress((done += transcript.bytes), total);
      }
    });
  }

  const figures = played.figures();
  if (options.json) printJson(figures, 2);
  else if (figures.prompts > 0) process.stdout.write(toPlainText(replayReport(figures)));
  if (figures.prompts === 0)
    return say(
      `No prompt was found. Name a folder with transcripts of ${listed(
        HOSTS_WITH_TRANSCRIPTS.map(({ title }) => title),
        'or',
      )}.`,
    );
  if (figures.installed === 0) say('No skill is installed, so there was nothing to load.');
  const gone = transcripts.filter(isGone).length;
  if (gone > 0)
    say(`This workspace’s skills stood in for ${counted(gone, 'transcript')} whose project is gone.`);
  if (figures.tornLines > 0) say(`Skipped ${counted(figures.tornLines, 'torn line')}.`);
  if (options.export !== undefined) exportSamples(options.export, batches);
  // Another project's prompts do not belong in a config that this one's team shares.
  if (options.learn)
    await learn(
      batches.filter((batch) => !batch.isGone),
      here,
      options,
    );
}

async function findTranscripts(named: readonly string[], folders: UserFolders): Promise<Transcript[]> {
  const usual = HOSTS_WITH_TRANSCRIPTS.flatMap(({ transcripts }) => transcripts?.folders(folders) ?? []);
  const paths = (named.length > 0 ? named : usual.filter((folder) => existsSync(folder))).flatMap((path) => {
    try {
      return transcriptPathsIn(realPathOf(path) ?? resolve(path));
    } catch (error) {
      throw new Refusal(`${path} cannot be read. ${whyUnreadable(error)}`);
    }
  });
  const transcripts: Transcript[] = [];
  const faults: string[] = [];
  for (const path of new Set(paths)) {
    const found = await openTranscript(path).catch(
      (error: unknown) => void faults.push(`${path}: ${whyUnreadable(error)}`),
    );
    if (found) transcripts.push(found);
  }
  for (const fault of faults.slice(0, MOST_NAMED_FILES)) say(`Skipped ${fault}`);
  if (faults.length > MOST_NAMED_FILES)
    say(`Skipped ${counted(faults.length - MOST_NAMED_FILES, 'more file')}.`);
  if (faults.length > 0 && transcripts.length === 0) throw new Refusal('No transcript could be read.');
  return withFirstAncestors(transcripts);
}

/** Only a prompt on which a skill was invoked has a label. Of the others, nobody knows what they needed. */
function exportSamples(path: string, batches: readonly Batch[]): void {
  const lines = batches.flatMap(({ host, samples }) =>
    samples.map(({ request, invoked }) =>
      jsonLineOf({ query: maskSecrets(request), expect: invoked, source: host }),
    ),
  );
  if (lines.length === 0) return say(`No prompt invoked a skill, so ${path} was not written.`);
  writeAtomically(path, lines.join(''), { mode: OWNER_ONLY.file });
  say(`Wrote ${counted(lines.length, 'prompt')} to ${path}, labelled with what was invoked.`);
}

async function learn(batches: readonly Batch[], here: string, { yes }: ReplayOptions): Promise<void> {
  const id = crypto.randomUUID();
  const undo: Awaited<ReturnType<typeof teach>> = [];
  let offered = 0;
  for (const { cwd, host, samples } of batches) {
    const accepted: Lesson[] = [];
    for (const lesson of lessonsIn(samples)) {
      const offer = `${quoted(lesson.request)} as an example of ${listed(lesson.wanted)}`;
      offered++;
      if (yes || !process.stdin.isTTY) say(`${yes ? 'Adding' : 'On offer:'} ${offer}`);
      if (yes || (await isConfirmed(oneLine(`Add ${offer}?`)))) accepted.push(lesson);
    }
    if (accepted.length === 0) continue;
    undo.push(
      ...(await withWorkspace({ cwd, caller: { host } }, (workspace) =>
        teach(configsOf(workspace), accepted),
      )),
    );
    if (undo.length > 0)
      await withWorkspace({ cwd: here }, ({ store }) => store.undoLog.put({ id, changes: undo }));
  }
  const taught = undo.filter(({ edit }) => edit.kind === 'remove').length;
  const files = listed(uniq(undo.map(({ path }) => path)));
  if (taught > 0)
    say(
      `Added ${counted(taught, 'example')} to ${files}. To take them out again: context-router feedback undo`,
    );
  else
    say(
      offered > 0 && !yes
        ? 'Nothing was learnt. To accept them all, add --yes.'
        : 'There is nothing new to learn.',
    );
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
  const bySkill = groupBy(
    uniqBy(lessons, ({ request }) => request),
    ({ wanted }) => wanted[0],
  );
  return [...bySkill.values()].flatMap((own) => own.slice(-MOST_LESSONS_A_SKILL));
}
