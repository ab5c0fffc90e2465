import { sumBy, uniq } from 'es-toolkit';
import { getOrCreate, groupBy, isRecord } from '../../base/collections';
import { clipped, oneLine } from '../../base/wording';
import { LONGEST_PASSAGE, passagesOf } from '../../language/passages';
import { sentencesOf } from '../../language/sentences';
import { buildIndex, type TermIndex, termsOf } from '../../language/termIndex';
import { wordsOf } from '../../language/words';
import type { Catalog } from '../catalog';
import type { Similarities } from '../input';
import type { Reading, Task } from '../request/reading';
import type { LiveTool, Toolbox } from '../toolbox';
import { TOOL_RANKING } from '../tuning';
import { Corpus } from './corpus';
import { scoreOf } from './odds';
import { rank, type Ranked } from './rank';

const corpora = new WeakMap<Toolbox, Corpus<LiveTool>>();

export interface RankedTool {
  name: string;
  score: number;
  /** Good enough to expose. */
  relevant: boolean;
}

function indexTools(tools: readonly LiveTool[]): TermIndex {
  return buildIndex(
    tools.map((tool) => {
      const [summary = '', ...details] = sentencesOf(oneLine(tool.description));
      return termsOf({
        name: [titleOf(tool), ...wordsRunTogether(tool)].join(' '),
        description: summary,
        usage: [tool.server, ...details].join('\n'),
        body: parametersOf(tool),
      });
    }),
  );
}

/** The texts whose meaning stands for a tool's. */
export function passagesOfTool(tool: LiveTool): string[] {
  const passages = passagesOf(titleOf(tool), tool.description);
  // A tool has one use, so its whole text means something too.
  return [...passages, clipped(`${passages[0]}: ${passages.slice(1).join(' ')}`, LONGEST_PASSAGE)];
}

export function toolCorpus(toolbox: Toolbox): Corpus<LiveTool> {
  return getOrCreate(corpora, toolbox, () => new Corpus(toolbox.tools, indexTools(toolbox.tools)));
}

/** The tools that match, the best first. */
export function rankTools(
  catalog: Catalog,
  toolbox: Toolbox,
  reading: Reading,
  similarities?: Similarities,
): RankedTool[] {
  if (toolbox.tools.length === 0) return [];
  const rankFor = (task: Task, most: number, near?: Float32Array): Ranked<LiveTool>[] =>
    rank(toolCorpus(toolbox), reading, {
      model: catalog.models.tools,
      stack: catalog.registry.stack,
      task,
      most,
      similarities: near,
    });
  const ranked = merged([
    rankFor(reading, TOOL_RANKING.examined, similarities?.tools),
    ...reading.steps.map((query, at) =>
      rankFor({ ...reading, query }, TOOL_RANKING.examinedForStep, similarities?.toolsByStep?.[at]),
    ),
  ]);
  const anyFits = sumBy(ranked, ({ chance }) => chance) >= TOOL_RANKING.anyFits;
  return ranked.map(({ item, points, chance }) => ({
    name: item.name,
    score: scoreOf(points),
    relevant: anyFits && (chance >= TOOL_RANKING.share || points >= TOOL_RANKING.surePoints),
  }));
}

/** A tool is needed if the whole request or any one of its steps needs it. */
function merged(
  rankings: readonly Ranked<LiveTool>[][],
): Pick<Ranked<LiveTool>, 'item' | 'points' | 'chance'>[] {
  return [...groupBy(rankings.flat(), ({ item }) => item)]
    .map(([item, own]) => ({
      item,
      points: Math.max(...own.map(({ points }) => points)),
      chance: own.reduce((any, { chance }) => any + chance - any * chance, 0),
    }))
    .sort((a, b) => b.chance - a.chance);
}

function titleOf({ name }: LiveTool): string {
  return name.replace(/^mcp_+/i, '');
}

/** The words of a description that a name such as `keyvault_list` has inside a longer word. */
function wordsRunTogether(tool: LiveTool): string[] {
  const parts = wordsOf(titleOf(tool)).map(({ text }) => text);
  const isInside = (word: string): boolean =>
    word.length > 2 &&
    !parts.includes(word) &&
    parts.some((part) => part.length > word.length + 2 && part.includes(word));
  return uniq(wordsOf(tool.description).map(({ text }) => text)).filter(isInside);
}

function parametersOf({ inputSchema }: LiveTool): string {
  const properties = isRecord(inputSchema) && isRecord(inputSchema.properties) ? inputSchema.properties : {};
  return Object.entries(properties)
    .flatMap(([name, schema]) => [name, isRecord(schema) ? schema.description : undefined])
    .filter((text) => typeof text === 'string')
    .join('\n');
}
