import { once, uniq } from 'es-toolkit';
import { lazyPhraseSet } from '../phrases';
import { wordList } from '../wordLists';
import { phraseOf } from '../words';

/** A project normally uses one product of a family. */
export const FAMILIES = ['database', 'styling'] as const;
export type Family = (typeof FAMILIES)[number];

interface Technology {
  /** What else it is called, in requests, skills and the names of packages. */
  aliases?: string;
  /** Endings and names of files that show it. */
  files?: string;
  /** Packages that show it and are not named after it. */
  packages?: string;
  /** What work in it is also work in. */
  on?: string;
  family?: Family;
  /** How messages spell it. */
  title?: string;
}

// prettier-ignore
const TECHNOLOGIES: Readonly<Record<string, Technology>> = {
  'c#': { aliases: 'csharp, .net, dotnet, asp.net, blazor', files: '.cs .csproj .sln .razor' },
  'c++': { aliases: 'cpp, cmake', files: '.cpp .cc .hpp cmakelists.txt' },
  dart: { files: '.dart pubspec.yaml' },
  elixir: { files: '.ex .exs' },
  golang: { aliases: 'go, goroutine, go.mod', files: '.go go.mod' },
  java: { aliases: 'maven, junit', files: '.java pom.xml' },
  javascript: { aliases: 'js, nodejs, node.js, npm', files: '.js .mjs .cjs .jsx package.json' },
  kotlin: { files: '.kt' },
  php: { files: '.php composer.json' },
  powershell: { files: '.ps1' },
  python: { aliases: 'pytest, pyproject', files: '.py .ipynb pyproject.toml requirements.txt' },
  ruby: { aliases: 'rspec', files: '.rb gemfile' },
  rust: { aliases: 'cargo', files: '.rs cargo.toml' },
  scala: { files: '.scala' },
  shell: { aliases: 'bash', files: '.sh' },
  solidity: { files: '.sol' },
  sql: { files: '.sql' },
  swift: { aliases: 'swiftui, ios app, xcode', files: '.swift' },
  typescript: { aliases: 'ts, tsconfig', files: '.ts .tsx tsconfig.json', on: 'javascript' },

  android: { aliases: 'jetpack compose', files: 'androidmanifest.xml' },
  angular: { on: 'typescript' },
  css: { files: '.css' },
  cypress: {},
  django: { on: 'python' },
  electron: { on: 'javascript' },
  expo: { on: 'react native' },
  express: { on: 'javascript' },
  fastapi: { on: 'python' },
  flask: { on: 'python' },
  flutter: { on: 'dart' },
  godot: { files: '.gd' },
  graphql: { aliases: 'apollo', files: '.graphql' },
  jest: { on: 'javascript' },
  langchain: { aliases: 'langgraph' },
  laravel: { on: 'php' },
  mcp: { aliases: 'model context protocol, modelcontextprotocol, fastmcp' },
  nestjs: { on: 'typescript' },
  nextjs: { aliases: 'next.js', packages: 'next', on: 'react' },
  nuxt: { on: 'vue' },
  pandas: { on: 'python' },
  playwright: {},
  prisma: { files: '.prisma' },
  pytorch: { aliases: 'torch', on: 'python' },
  rails: { on: 'ruby' },
  react: { aliases: 'reactjs, jsx', files: '.jsx .tsx', on: 'javascript' },
  'react native': { on: 'react' },
  spark: { aliases: 'pyspark' },
  spring: { aliases: 'springboot', on: 'java' },
  svelte: { aliases: 'sveltekit', files: '.svelte', on: 'javascript' },
  unity: { files: '.unity', on: 'c#' },
  vite: { on: 'javascript' },
  vitest: { on: 'javascript' },
  vue: { aliases: 'vuejs', files: '.vue', on: 'javascript' },
  wordpress: { files: 'wp-config.php', on: 'php' },

  aws: { aliases: 'boto3' },
  azure: { files: '.bicep' },
  cloudflare: { files: 'wrangler.toml' },
  docker: { aliases: 'dockerfile', files: 'dockerfile docker-compose.yml compose.yaml' },
  firebase: { files: 'firebase.json' },
  gcp: { aliases: 'google cloud, gke, bigquery' },
  gitlab: { files: '.gitlab-ci.yml' },
  kubernetes: { aliases: 'k8s, kubectl, helm', files: 'chart.yaml kustomization.yaml' },
  redis: { packages: 'ioredis' },
  supabase: { on: 'postgres' },
  terraform: { files: '.tf' },
  vercel: { files: 'vercel.json' },

  cassandra: { family: 'database', title: 'Cassandra' },
  cockroachdb: { family: 'database', title: 'CockroachDB' },
  cosmosdb: { family: 'database', title: 'Cosmos DB', aliases: 'cosmos db' },
  dynamodb: { family: 'database', title: 'DynamoDB' },
  firestore: { family: 'database', title: 'Firestore' },
  mongodb: { family: 'database', title: 'MongoDB', aliases: 'mongo, mongoose, pymongo' },
  mssql: { family: 'database', title: 'SQL Server', aliases: 'sql server', on: 'sql' },
  mysql: { family: 'database', title: 'MySQL', aliases: 'mariadb, mysql2', on: 'sql' },
  postgres: { family: 'database', title: 'PostgreSQL', aliases: 'postgresql, psql', on: 'sql',
    packages: 'pg pgx psycopg psycopg2 psycopg2-binary asyncpg npgsql' },
  sqlite: { family: 'database', title: 'SQLite', aliases: 'sqlite3', on: 'sql' },

  'bootstrap css': { family: 'styling', title: 'Bootstrap', aliases: 'bootstrap 5, react bootstrap', packages: 'bootstrap' },
  chakra: { family: 'styling', title: 'Chakra UI' },
  'css modules': { family: 'styling', title: 'CSS Modules', files: '.module.css' },
  mui: { family: 'styling', title: 'Material UI', aliases: 'material ui' },
  sass: { family: 'styling', title: 'Sass', aliases: 'scss', files: '.scss', on: 'css' },
  'styled components': { family: 'styling', title: 'styled-components' },
  tailwind: { family: 'styling', title: 'Tailwind', aliases: 'tailwindcss', on: 'css' },
  unocss: { family: 'styling', title: 'UnoCSS' },
  'vanilla extract': { family: 'styling', title: 'vanilla-extract' },
};

/** Names that are ordinary words too. */
const AMBIGUOUS =
  /\b(go|react|rust|swift|spring|express|spark|unity|shell|rails|cargo|helm|dart)(?:s|ed|ing)?\b/gi;
const LEADS_TO_NAME = /\b(?:an?|the|my|our|this|in|with|using|for|of|from|into|and|or) $/i;
const FOLLOWS_VERB =
  /^(?:\W*$|[,.;!?] | (?:to|on|ahead|back|through|over|up|out|by|for|with|and|into|in|when|if|it|an?|the|this|that)\b)/i;

const rows = Object.entries(TECHNOLOGIES);
const phrases = lazyPhraseSet(
  Object.fromEntries(rows.map(([name, { aliases }]) => [name, aliases ? `${name}, ${aliases}` : name])),
);
const byFile = once(() => listedUnder('files'));
const byPackage = once(() => listedUnder('packages'));

/** Blanks each name of a technology that the text uses as an ordinary word: "react to it", "go ahead". */
export function withoutFalseNames(text: string): string {
  return text.replace(AMBIGUOUS, (word, name: string, at: number) => {
    const [before, after] = [text.slice(Math.max(0, at - 8), at), text.slice(at + word.length, at + 20)];
    const isCapitalised = /^[A-Z]/.test(word) && /[^.!?\s]\s*$/.test(before);
    const isName = isCapitalised || LEADS_TO_NAME.test(before) || !FOLLOWS_VERB.test(after);
    return word === name && isName ? word : ' ';
  });
}

/** Takes the result of `phraseOf`. */
export function technologiesIn(stems: readonly string[]): string[] {
  return phrases().valuesIn(stems);
}

export function technologiesOfFile(path: string): string[] {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  const endings = [...name.matchAll(/\./g)].map(({ index }) => name.slice(index));
  return [name, ...endings].flatMap((ending) => byFile().get(ending) ?? []);
}

/** A package such as `@angular/core` or `django-filter` opens with the name of what it is for. */
export function technologiesOfPackage(name: string): string[] {
  const stems = phraseOf(name);
  const leading = phrases()
    .find(stems)
    .filter((hit) => hit.stems[0] === stems[0] && (hit.phrase !== 'go' || stems.length === 1));
  return [...(byPackage().get(name.toLowerCase()) ?? []), ...leading.map(({ value }) => value)];
}

/** These technologies, and those that they are built on. */
export function withFoundations(names: readonly string[]): string[] {
  const foundations = names.flatMap((name) => TECHNOLOGIES[name]?.on ?? []);
  return uniq([...names, ...(foundations.length > 0 ? withFoundations(foundations) : [])]);
}

export function familyOf(name: string): Family | undefined {
  return TECHNOLOGIES[name]?.family;
}

export function titleOf(name: string): string {
  return TECHNOLOGIES[name]?.title ?? name;
}

function listedUnder(column: 'files' | 'packages'): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const [name, { [column]: list }] of rows)
    for (const item of list ? wordList(list) : []) found.set(item, [...(found.get(item) ?? []), name]);
  return found;
}
