import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { uniqBy } from 'es-toolkit';
import { quietly } from '../../base/errors';
import { LIMITS } from '../../base/limits';
import { clipped, counted, figure, oneLine, quoted } from '../../base/wording';
import { VAGUE_WORDS } from '../../language/wordLists';
import { phraseOf, wordsOf } from '../../language/words';
import { bundleFolderOf, descriptionLineOf } from '../../library/entries/content';
import type { Diagnostic, Entry } from '../../library/types';
import type { Catalog } from '../../routing/catalog';
import { nearDuplicates } from '../../routing/loading/conflicts/map';
import { rankEntries } from '../../routing/ranking/entries';
import { readRequest } from '../../routing/request/reading';
import { wordingOf } from '../../routing/request/wording';

// What keeps a valid skill from working well. It takes the whole library, or the disk, to see.

/** With fewer words of substance, a description matches next to no request. */
const LEAST_TELLING_WORDS = 2;
/** Each takes a ranking, and the editor works this out after every scan. */
const MOST_TRIED_EXAMPLES = 300;
/** Other hosts advise against a longer text. */
const MOST_ADVISED_TOKENS = 5_000;
const SHOWN = 60;

export function adviceOn(catalog: Catalog): Diagnostic[] {
  // Only its author can mend a plugin's or an extension's skill.
  const own = catalog.skills.filter(({ scope }) => scope === 'workspace' || scope === 'personal');
  const routed = own.filter(({ manualOnly }) => !manualOnly);
  return [
    ...catalog.registry.entries.flatMap(oversize),
    ...lookalikes(catalog),
    ...own.flatMap(deadLinks),
    ...routed.flatMap(vagueness),
    ...lostExamples(catalog, routed),
  ];
}

function oversize({ kind, needsHost, characters, size, path }: Entry): Diagnostic[] {
  const faults = [
    characters > MOST_ADVISED_TOKENS &&
      size.tokens > MOST_ADVISED_TOKENS &&
      `Oversized, at ${figure(size.tokens)} tokens.`,
    kind !== 'agent' &&
      !needsHost &&
      characters > LIMITS.hookCharacters &&
      `Its ${figure(characters)} characters are too long for a hook that takes ${figure(LIMITS.hookCharacters)}, as Claude Code’s does, which then sends only its core.`,
  ].filter(Boolean);
  const message = `${faults.join(' ')} Move detail into bundled files, which load on demand.`;
  return faults.length > 0 ? [{ severity: 'info', message, path, line: 1 }] : [];
}

/** One finding for each skill, however many others it resembles. */
function lookalikes(catalog: Catalog): Diagnostic[] {
  const pairs = catalog.derive(nearDuplicates).filter(([a, b]) => !areToldApart(a, b));
  return uniqBy(pairs, ([, later]) => later).map(([earlier, later]) =>
    atDescription(
      later,
      `${quoted(later.name)} is described so like ${quoted(earlier.name)} that only their names tell them apart. Reword one, give it triggers or exclude it.`,
    ),
  );
}

function areToldApart(a: Entry, b: Entry): boolean {
  const cuesOf = ({ triggers, negativeTriggers, paths }: Entry): string =>
    JSON.stringify([triggers, negativeTriggers, paths].map((cues) => cues.toSorted()));
  return a.manualOnly || b.manualOnly || cuesOf(a) !== cuesOf(b);
}

/** One finding for each skill, since a missing folder breaks many links at once. */
function deadLinks(entry: Entry): Diagnostic[] {
  const folder = bundleFolderOf(entry);
  if (folder === undefined) return [];
  // A path in a code span may be the user's project's, unless the skill has such a folder.
  const [first, ...others] = entry.links.filter(
    ({ path, isSure }) =>
      !existsSync(join(folder, path)) && (isSure || existsSync(join(folder, dirname(path)))),
  );
  if (!first) return [];
  const more =
    others.length > 0
      ? ` So ${others.length > 1 ? 'are' : 'is'} ${counted(others.length, 'more file')}: ${clipped(others.map(({ path }) => path).join(', '), 2 * SHOWN)}.`
      : '';
  const message = `${quoted(first.path)} is missing from the skill’s folder.${more} Add what is missing, or mend the link.`;
  return [{ severity: 'warning', message: oneLine(message), path: entry.path, line: first.line }];
}

function vagueness(entry: Entry): Diagnostic[] {
  const { description, triggers, examples, paths, alwaysOn } = entry;
  if (alwaysOn || triggers.length + examples.length + paths.length > 0) return [];
  const vague = phraseOf(VAGUE_WORDS.join(' '));
  const telling = wordsOf(description).filter(({ stem, everyday }) => !everyday && !vague.includes(stem));
  if (telling.length >= LEAST_TELLING_WORDS) return [];
  return [
    atDescription(
      entry,
      'The description is too vague to route to. Say what the skill does and when to use it, in the words that a request would have.',
    ),
  ];
}

/** An example wins for itself by rule. So each skill is tried without its own, as a reworded request would find it. */
function lostExamples(catalog: Catalog, skills: readonly Entry[]): Diagnostic[] {
  const trials = skills
    .flatMap((skill) => skill.statedExamples.map((text) => ({ skill, text })))
    .slice(0, MOST_TRIED_EXAMPLES);
  if (trials.length === 0) return [];
  const untaught = catalog.with((entry) => ({ ...entry, examples: [] }));
  const losses = trials.flatMap(({ skill, text }) => {
    const [best] = rankEntries(untaught, 'skills', readRequest(wordingOf({ text, files: [] })));
    const rival = best && catalog.skill(best.item.name);
    const isLost =
      rival &&
      rival !== skill &&
      !rival.examples.includes(text) &&
      best.confidence >= catalog.config.routing.disambiguation_threshold;
    return isLost ? [{ skill, text, rival }] : [];
  });
  return uniqBy(losses, ({ skill }) => skill).map(({ skill, text, rival }) =>
    atDescription(
      skill,
      `Requests like its example ${quoted(clipped(oneLine(text), SHOWN))} go to ${quoted(rival.name)}. Put what tells the two apart into their descriptions.`,
    ),
  );
}

function atDescription(entry: Entry, message: string): Diagnostic {
  return { severity: 'warning', message, path: entry.path, line: quietly(() => descriptionLineOf(entry)) };
}
