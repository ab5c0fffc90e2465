import { parse as parseToml } from 'smol-toml';
import { isRecord } from '../base/collections';
import { readJson } from './documents';

type Reader = (source: string) => string[];

const DEPENDENCY_KEY = /dependenc|^require|packages$/i;
const PACKAGE_NAME = /^[\w@./-]+/;

const matching =
  (pattern: RegExp): Reader =>
  (source) =>
    [...source.matchAll(pattern)].map(([, name]) => name!);

const READERS: readonly (readonly [file: RegExp, Reader])[] = [
  [/^(?:package|composer)\.json$/, (source) => dependenciesIn(readJson(source).value)],
  [/^(?:pyproject\.toml|cargo\.toml|pipfile)$/, (source) => dependenciesIn(parseToml(source))],
  [/^requirements[\w-]*\.txt$/, matching(/^[ \t]*(\w[\w.-]*)/gm)],
  [/^go\.mod$/, matching(/^(?:require)?[ \t]+[\w.-]+\/(?:[\w.-]+\/)?([\w.-]+)\S* v/gm)],
  [/^gemfile$/, matching(/^[ \t]*gem ['"]([\w-]+)/gm)],
  [/^mix\.exs$/, matching(/\{:(\w+),/g)],
  [/^pom\.xml$/, matching(/<artifactId>([\w.-]+)/g)],
  [/^build\.gradle(?:\.kts)?$/, matching(/['"][\w.-]+:([\w.-]+)/g)],
  [/\.csproj$/, matching(/<PackageReference\s+Include="([\w.-]+)/g)],
  [/^pubspec\.yaml$/, matching(/^ {2}(\w+):/gm)],
];

/** What takes the names of the dependencies from a manifest, if this is the name of one. */
export function dependencyReaderFor(fileName: string): Reader | undefined {
  return READERS.find(([pattern]) => pattern.test(fileName.toLowerCase()))?.[1];
}

/** Dependencies are the keys of a table or the items of a list, and may be sorted into groups. */
function dependenciesIn(value: unknown, areListedHere = false): string[] {
  if (Array.isArray(value) && areListedHere)
    return value.flatMap((item) => PACKAGE_NAME.exec(String(item)) ?? []);
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    areListedHere && !Array.isArray(inner)
      ? key
      : dependenciesIn(inner, areListedHere || DEPENDENCY_KEY.test(key)),
  );
}
