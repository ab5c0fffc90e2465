import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { resolveTyped } from '../../src/base/paths';
import { type UserFolders } from '../../src/base/userFolders';
import { Scanner, type ScanOptions } from '../../src/library/scanner';
import { addressOf } from '../../src/resident/address';
import { HOST_RULES } from '../../src/hosts/rules';

const CLI = join(import.meta.dirname, '../../dist/cli.js');

/** By path: from the workspace, or from the home folder after `~/`. An object is written as JSON. */
export type Files = Record<string, string | Uint8Array | object>;

const scratchRoots: string[] = [];
const residents: Scratch[] = [];
process.once('exit', () => {
  for (const { env, folders } of residents)
    if (existsSync(addressOf(folders).socketFile)) spawnSync(process.execPath, [CLI, 'stop'], { env });
  scratchRoots.forEach(removeTree);
});

/** A home folder and a workspace that no other test shares. They go when the process ends, or on `remove()`. */
export class Scratch {
  readonly root = realpathSync.native(mkdtempSync(join(tmpdir(), 'context-router-')));
  readonly home = join(this.root, 'home');
  readonly workspace = join(this.root, 'workspace');
  readonly folders = foldersUnder(this.home);
  /** The whole environment for a child process, in which `userFolders()` gives `folders`. */
  readonly env: Record<string, string> = {
    PATH: process.env.PATH ?? '',
    HOME: this.home,
    USERPROFILE: this.home,
    LOCALAPPDATA: join(this.home, 'AppData', 'Local'),
    APPDATA: join(this.home, 'AppData', 'Roaming'),
    XDG_CACHE_HOME: join(this.home, '.cache'),
    XDG_CONFIG_HOME: join(this.home, '.config'),
    XDG_DATA_HOME: join(this.home, '.local', 'share'),
    XDG_STATE_HOME: join(this.home, '.local', 'state'),
    // Until `withResident()`.
    CONTEXT_ROUTER_RESIDENT: 'off',
  };

  constructor(files: Files = {}) {
    scratchRoots.push(this.root);
    mkdirSync(this.home);
    mkdirSync(this.workspace);
    this.write(files);
  }

  path(typed: string) {
    return resolveTyped(typed, this.workspace, this.home);
  }

  write(files: Files) {
    for (const [typed, content] of Object.entries(files)) {
      const isRaw = typeof content === 'string' || content instanceof Uint8Array;
      writeFileSync(this.prepared(typed), isRaw ? content : JSON.stringify(content, null, 2));
    }
    return this;
  }

  read(typed: string) {
    return readFileSync(this.path(typed), 'utf8');
  }

  link(typed: string, target: string) {
    symlinkSync(this.path(target), this.prepared(typed));
    return this;
  }

  /** Removes a file or folder or, with no path, everything. */
  remove(typed = this.root) {
    removeTree(this.path(typed));
  }

  /** Hooks then start a resident, as they do for a user. It is ended with the scratch folders. */
  withResident() {
    delete this.env.CONTEXT_ROUTER_RESIDENT;
    residents.push(this);
    return this;
  }

  scanner(options: Partial<ScanOptions> = {}) {
    return new Scanner({
      roots: [this.workspace],
      trusted: true,
      folders: this.folders,
      hostRules: HOST_RULES,
      ...options,
    });
  }

  scan(options?: Partial<ScanOptions>) {
    return this.scanner(options).scan();
  }

  private prepared(typed: string) {
    mkdirSync(dirname(this.path(typed)), { recursive: true });
    return this.path(typed);
  }
}

export function scratch(files?: Files) {
  return new Scratch(files);
}

/** The registry of a workspace and home that hold just these files. */
export function scan(files: Files, options?: Partial<ScanOptions>) {
  return scratch(files).scan(options);
}

/** Whether any file in the home folder or the workspace has this word. */
export function holdsWord({ root }: Scratch, word: string) {
  return readdirSync(root, { recursive: true, withFileTypes: true }).some(
    (item) => item.isFile() && readFileSync(join(item.parentPath, item.name)).includes(word),
  );
}

/** The text of a skill, agent or command file. */
export function skill(
  name: string,
  description: string,
  { frontMatter = {}, body = `# ${name}\n\n${description}` }: { frontMatter?: object; body?: string } = {},
) {
  return `---\n${stringify({ name, description, ...frontMatter }, { lineWidth: 0 })}---\n\n${body}\n`;
}

function foldersUnder(home: string): UserFolders {
  const [cache, data] = {
    darwin: ['Library/Caches/context-router', 'Library/Application Support/context-router'],
    win32: ['AppData/Local/context-router/Cache', 'AppData/Local/context-router/Data'],
  }[process.platform as string] ?? ['.cache/context-router', '.local/share/context-router'];
  return {
    home,
    cache: join(home, cache),
    state:
      process.platform === 'linux' ? join(home, '.local/state/context-router') : join(home, data, 'state'),
    data: join(home, data),
    model: join(home, data, 'model'),
    current: home,
    env: {},
  };
}

function removeTree(path: string) {
  rmSync(path, { recursive: true, force: true });
}
