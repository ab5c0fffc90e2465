import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { version } from '../../../package.json';
import { quietly } from '../../base/errors';
import { writeAtomically } from '../../base/files';
import { readState } from '../../state/stateFile';
import { launchersIn, runtimeFolderIn, shQuoted } from './launch';

// An extension's folder changes with each update. So hosts run a copy of the command line, through a launcher
// whose path never changes and which alone knows where Node is.

/** It holds the version, and goes last: where it is current, so is the rest. */
export const MAIN = 'main.cjs';
/** All that the command line, the hooks and the resident need. */
export const RUNTIME_FILES = [
  'ort-wasm-simd-threaded.mjs',
  'ort-wasm-simd-threaded.wasm',
  'embedder.mjs',
  'tokenizer.cjs',
  'tables.cjs',
  'http.cjs',
  'control.js',
  'cli.js',
  MAIN,
];

const manifestSchema = z.object({ version: z.string(), node: z.string() });

/** `node` may be the editor's own program, which runs as Node when it is told to. */
export function installRuntime(source: string, dataFolder: string, node: string): void {
  const target = runtimeFolderIn(dataFolder);
  put(join(target, 'package.json'), JSON.stringify({ type: 'commonjs', version, node }));
  for (const name of RUNTIME_FILES) put(join(target, name), readFileSync(join(source, name)));

  const { sh, cmd } = launchersIn(dataFolder);
  put(sh, shLauncher(node, join(target, 'cli.js'), dirname(dataFolder)));
  chmodSync(sh, 0o755);
  put(cmd, cmdLauncher(node));
}

/** Brings a copy up to date. It makes none, and it leaves a newer one as it is. */
export function refreshRuntime(source: string, dataFolder: string, node: string): void {
  const target = runtimeFolderIn(dataFolder);
  const installed = readState(join(target, 'package.json'), manifestSchema);
  if (!installed || isLater(installed.version)) return;
  const hasNode = existsSync(installed.node);
  if (hasNode && holds(join(target, MAIN), readFileSync(join(source, MAIN)))) return;
  installRuntime(source, dataFolder, hasNode ? installed.node : node);
}

/** Whether the copy that hosts run is this version of the command line, or a later one. */
export function isRuntimeCurrent(source: string, dataFolder: string): boolean {
  const target = runtimeFolderIn(dataFolder);
  const installed = readState(join(target, 'package.json'), manifestSchema);
  if (!installed) return false;
  return isLater(installed.version) || holds(join(target, MAIN), readFileSync(join(source, MAIN)));
}

export function isLater(other: string): boolean {
  return other.localeCompare(version, 'en', { numeric: true }) > 0;
}

/** A host that the desktop starts may lack the shell's XDG_DATA_HOME, and so miss set-up's record and the model. */
function shLauncher(node: string, cli: string, dataHome: string): string {
  return `#!/bin/sh
node=${shQuoted(node)}
[ -x "$node" ] || node=node
XDG_DATA_HOME=${shQuoted(dataHome)} ELECTRON_RUN_AS_NODE=1 exec "$node" ${shQuoted(cli)} "$@"
`;
}

/** cmd reads a script in the console's code page, so a path beyond ASCII needs UTF-8 for as long as its line takes. */
function cmdLauncher(node: string): string {
  const setting = `set "node=${node.replaceAll('%', '%%')}"`;
  const inUtf8 = `for /f "tokens=2 delims=:." %%p in ('chcp ^<nul') do set "page=%%p"
chcp 65001 >nul <nul
${setting}
chcp %page% >nul <nul`;
  return `@echo off
setlocal
set ELECTRON_RUN_AS_NODE=1
${/[^ -~]/.test(node) ? inUtf8 : setting}
if not exist "%node%" set node=node
"%node%" "%~dp0cli.js" %*
`.replaceAll('\n', '\r\n');
}

function put(path: string, content: string | Buffer): void {
  if (!holds(path, Buffer.from(content))) writeAtomically(path, content);
}

function holds(path: string, content: Buffer): boolean {
  return quietly(() => readFileSync(path).equals(content)) ?? false;
}
