import type { TermIndex } from '../language/termIndex';
import type { Config } from './config/schema';
import type { EntryFacts, Lifetime } from './entries/facts';

export type EntryKind = 'skill' | 'agent' | 'command';
export type Scope = 'workspace' | 'personal' | 'plugin' | 'extension';

export interface EntrySource {
  scope: Scope;
  /** The plugin or extension that supplies the entry. */
  owner?: string;
  pluginRoot?: string;
}

/** Reading either figure may count the entry's text, so read only those that are loaded or shown. */
export interface Size {
  tokens: number;
  /** Of level 1. */
  coreTokens: number;
}

/** A skill, agent or command, as its file and the config together describe it. Its text stays on disk. */
export interface Entry extends EntryFacts, EntrySource {
  lifetime: Lifetime;
  size: Size;
  kind: EntryKind;
  /** The real path, links resolved. */
  path: string;
  alwaysOn: boolean;
  /** By host, what it is called there. A host that would not find it by itself has no name for it. */
  hostNames: Partial<Record<string, string>>;
  /** Requests that it is for and is not for: the config's, its own trigger tests', then any that a model wrote. */
  examples: string[];
  counterExamples: string[];
  /** Its examples, less those that a model wrote. */
  statedExamples: string[];
  /** The path of the entry that has this one's name. Routing never chooses a shadowed entry. */
  shadowedBy?: string;
}

export interface Diagnostic {
  severity: 'error' | 'warning' | 'info';
  message: string;
  path: string;
  line?: number;
}

/** A diagnostic from a parser that does not know which file it reads. */
export type Finding = Omit<Diagnostic, 'path'>;

/** A file that a route puts into the prompt. */
export interface ProjectDoc {
  name: string;
  path: string;
  tokens: number;
}

export interface McpServer {
  name: string;
  plugin?: string;
}

/** What a project is made with. */
export interface Stack {
  technologies: string[];
  /** The stems in the names of its dependencies, which show products that the lexicon does not know. */
  dependencies: string[];
}

/** Everything that is installed. Plain data, so that a worker thread can hand it over. */
export interface Registry {
  entries: Entry[];
  /** What a host's settings keep from the model. A user may still call one in that host. */
  switchedOff: Entry[];
  /** Its documents are `entries`, in the same order. */
  index: TermIndex;
  config: Config;
  /** Where the settings are written that can be at odds with others, by dotted key. */
  configPlaces: Partial<Record<string, Pick<Diagnostic, 'path' | 'line'>>>;
  /** By their path as a route gives it. */
  docs: ProjectDoc[];
  servers: McpServer[];
  diagnostics: Diagnostic[];
  /** What every routed turn must say: a broken config, an untrusted workspace. */
  notices: string[];
  stack: Stack;
  /** Every folder that was searched for entries, whether or not it exists. */
  searched: string[];
  /** The files that were read or looked for, and the folders that were listed. A change calls for a new scan. */
  consulted: string[];
}
