import { basename, dirname } from 'node:path';
import { uniq } from 'es-toolkit';
import { parse as parseToml, TomlError } from 'smol-toml';
import * as z from 'zod';
import { isRecord } from '../../base/collections';
import { LIMITS } from '../../base/limits';
import { digestOf } from '../../base/paths';
import { clipped, figure, oneLine, quoted } from '../../base/wording';
import { INTENTS } from '../../language/lexicon/intents';
import { purposeOf } from '../../language/lexicon/purpose';
import { firstParagraphOf, outlineOf } from '../../language/markdown';
import { type DocumentTerms, termsOf } from '../../language/termIndex';
import { withoutEmpties } from '../documents';
import { choice, flag, list, text, texts } from '../lenient';
import type { EntryKind, Finding } from '../types';
import { isValidName, keyFault, linksAmong, NAME_RULE } from './authoring';
import { type EntryFacts, LIFETIMES, WEIGHTS } from './facts';
import { type FrontMatter, readFrontMatter } from './frontMatter';
import { needsHost } from './hostFeatures';
import { searchTextOf } from './searchText';

export interface ParsedEntry {
  /** Undefined when the file is too broken to use. */
  facts?: EntryFacts;
  terms: DocumentTerms;
  findings: Finding[];
}

/** Other hosts cut a longer one. */
const LONGEST_DESCRIPTION = 1_024;
const LONGEST_NAME = 128;
const MOST_MENTIONS = 40;

const toolList = texts.transform((items) =>
  items.flatMap((item) => item.match(/[^\s(]+(?:\([^)]{0,500}\))?/g) ?? []),
);

const fieldsSchema = z
  .object({
    name: text,
    description: text,
    when_to_use: text,
    triggers: texts,
    negative_triggers: texts,
    intent_categories: list(choice(INTENTS)),
    context_weight: choice(WEIGHTS),
    unload_after: choice(LIFETIMES),
    conflicts: texts,
    paths: texts,
    mcp_tools: toolList,
    'allowed-tools': toolList,
    tools: toolList,
    disallowedTools: toolList,
    skills: texts,
    'disable-model-invocation': flag,
    'user-invocable': flag,
  })
  .partial();

/**
 * `path` is where the file was found, which names an entry that does not name itself. `givenName` is the
 * config's name for a file that it adds, which needs no front matter.
 */
export function parseEntry(source: string, path: string, kind: EntryKind, givenName?: string): ParsedEntry {
  const file = readEntryFile(source, path);
  const { body, findings, lineOf } = file;
  if (source.trim() === '') findings.push({ severity: 'error', message: 'The file is empty.' });
  if (source.includes('\0'))
    findings.push({ severity: 'error', message: 'The file is not text. Save it as UTF-8.' });
  if (findings.some(({ severity }) => severity === 'error')) return { terms: termsOf({}), findings };

  const fields = usableFields(file);
  const name = clipped(oneLine(givenName ?? fields.name ?? '') || nameFromPath(path), LONGEST_NAME);
  const stated = [fields.description, fields.when_to_use].filter(Boolean).join(' ');
  const { sections, mentions } = outlineOf(body);
  const description = stated || clipped(oneLine(firstParagraphOf(sections)), LONGEST_DESCRIPTION);
  const tags = [...tagsOf(file.fields), ...(fields.triggers ?? [])];
  const search = searchTextOf(name, description, tags, sections);

  const warn = (key: string, message: string): number =>
    findings.push({ severity: 'warning', message, line: lineOf([key]) });
  if (kind === 'skill' && !fields.name && !givenName)
    warn('name', `No name is given, so it is called ${quoted(name)}.`);
  if (kind !== 'command' && !stated && !givenName)
    warn('description', 'No description is given, so its first paragraph serves.');
  if (kind === 'skill' && (fields.description?.length ?? 0) > LONGEST_DESCRIPTION) {
    warn(
      'description',
      `The description is over ${figure(LONGEST_DESCRIPTION)} characters, where other hosts cut it.`,
    );
  }
  if (source.includes('\uFFFD')) warn('', 'Some characters cannot be read. Save the file as UTF-8.');
  if (kind === 'skill' && fields.name && !givenName && !isValidName(fields.name))
    warn('name', `The name is not valid, so some hosts pass this skill over. ${NAME_RULE}`);
  const keys = Object.keys(file.fields ?? {});
  for (const key of keys.slice(0, LIMITS.findings)) {
    const fault = keyFault(key, keys, Object.keys(fieldsSchema.shape));
    if (fault) warn(key, fault);
  }

  const facts: EntryFacts = {
    name,
    description,
    digest: digestOfEntry(description, body),
    links: linksAmong(mentions, source.trimEnd().split(/\r\n?|\n/).length - body.split('\n').length + 1),
    passages: search.passages,
    ...purposeOf(name, search.fields.description.slice(0, LONGEST_DESCRIPTION), body),
    characters: body.length,
    weight: fields.context_weight,
    lifetime: fields.unload_after,
    triggers: fields.triggers ?? [],
    negativeTriggers: fields.negative_triggers ?? [],
    declaredIntents: fields.intent_categories ?? [],
    conflicts: fields.conflicts ?? [],
    paths: fields.paths ?? [],
    tools: uniq([fields.mcp_tools, fields['allowed-tools'], fields.tools].flatMap((tools) => tools ?? [])),
    mentions: mentionsIn(body),
    manualOnly: fields['disable-model-invocation'] ?? forbidsAutomaticUse(file.fields),
    needsHost: kind !== 'agent' && needsHost(file),
    userInvocable: fields['user-invocable'] ?? true,
    limitsTools: kind === 'agent' && fields.tools !== undefined && !fields.tools.includes('*'),
    deniedTools: fields.disallowedTools ?? [],
    preloads: kind === 'agent' ? (fields.skills ?? []) : [],
  };
  return { facts, terms: termsOf(search.fields), findings };
}

export function digestOfEntry(description: string, body: string): string {
  return digestOf(`${description}\n${body}`);
}

/** Markdown with front matter or, for a Codex agent, TOML. */
export function readEntryFile(source: string, path: string): FrontMatter {
  if (!/\.toml$/i.test(path)) return readFrontMatter(source);
  const lineOf = (): number => 1;
  try {
    const { developer_instructions: instructions, name, description } = parseToml(source);
    const body = typeof instructions === 'string' ? instructions.trim() : '';
    return { fields: { name, description }, body, findings: [], lineOf };
  } catch (error) {
    const line = error instanceof TomlError ? error.line : undefined;
    return { body: '', findings: [{ severity: 'error', message: 'Not valid TOML.', line }], lineOf };
  }
}

/** A field with a value of the wrong form is reported and passed over; the others still count. */
function usableFields({ fields = {}, findings, lineOf }: FrontMatter): z.infer<typeof fieldsSchema> {
  const filled = Object.entries(withoutEmpties(fields) as Record<string, unknown>);
  const known = (key: string): string => (key in fieldsSchema.shape ? key : key.toLowerCase());
  const given = Object.fromEntries(filled.map(([key, value]) => [known(key), value]));
  const result = fieldsSchema.safeParse(given);
  if (result.success) return result.data;
  for (const { path, message } of result.error.issues) {
    const key = String(path[0]);
    if (!(key in given)) continue;
    findings.push({ severity: 'warning', message: `${key} is ignored: ${message}.`, line: lineOf([key]) });
    Reflect.deleteProperty(given, key);
  }
  return fieldsSchema.parse(given);
}

export function nameFromPath(path: string): string {
  const file = basename(path);
  return oneLine(
    /^skill\.md$/i.test(file) ? basename(dirname(path)) : file.replace(/(\.agent|\.prompt)?\.\w+$/i, ''),
  );
}

/** OpenCode 2's way to say `disable-model-invocation`. */
function forbidsAutomaticUse({ metadata }: Record<string, unknown> = {}): boolean {
  return isRecord(metadata) && flag.safeParse(metadata['opencode/autoinvoke']).data === false;
}

function tagsOf(fields: Record<string, unknown> = {}): string[] {
  const metadata = isRecord(fields.metadata) ? fields.metadata : {};
  const lists = [fields.tags, fields.keywords, metadata.tags, metadata.keywords, metadata.triggers];
  return lists.flatMap((tags) => texts.safeParse(tags).data ?? []);
}

/** Tools are written in snake case, as `mcp_…` anywhere and otherwise in code spans. */
function mentionsIn(body: string): string[] {
  const prefixed = body.match(/\bmcp_[\w-]{3,80}/g) ?? [];
  const inCode = body.match(/(?<=`)(?:[a-z][\w-]{0,30}[/:])?[a-z]{2,30}(?:_[a-z]{1,30}){1,6}(?=[`(])/g) ?? [];
  return uniq([...prefixed, ...inCode]).slice(0, MOST_MENTIONS);
}
