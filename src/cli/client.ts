#!/usr/bin/env node
// This is `dist/cli.js`. It passes hooks and commands to the resident, so most runs load only this small bundle.
import { runCommand } from './commandClient';
import { runHook } from './hookClient';
import type * as Main from './main';

const LEAST_NODE = { major: 20, minor: 19 };

// eslint-disable-next-line @typescript-eslint/no-require-imports
const loadMain = (): typeof Main => require('./main.cjs') as typeof Main;

const args = process.argv.slice(2);
const at = args.findIndex((arg, place) => !arg.startsWith('-') && args[place - 1] !== '--cwd');
const isHook = args[at] === 'hook' && !args.includes('--help') && !args.includes('-h');
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

if (major < LEAST_NODE.major || (major === LEAST_NODE.major && minor < LEAST_NODE.minor)) {
  console.error(
    `context-router needs Node ${LEAST_NODE.major}.${LEAST_NODE.minor} or later, and ${process.execPath} is ${process.versions.node}.`,
  );
  // A hook that fails would block the prompt.
  if (isHook) console.log('{}');
  else process.exitCode = 1;
} else if (isHook) void runHook(args.toSpliced(at, 1), __dirname, loadMain);
else void runCommand(args[at] ?? '', args, __dirname, loadMain);
