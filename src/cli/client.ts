#!/usr/bin/env node
// This is `dist/cli.js`. A hook runs on every prompt and tool call, so it loads no more than this small bundle.
import { runHook } from './hookClient';
import type * as Main from './main';

const LEAST_NODE = { major: 20, minor: 19 };

// eslint-disable-next-line @typescript-eslint/no-require-imports
const loadMain = (): typeof Main => require('./launcher.cjs') as typeof Main;

const [command, ...args] = process.argv.slice(2);
const isHook = command === 'hook' && !args.includes('--help') && !args.includes('-h');
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

if (major < LEAST_NODE.major || (major === LEAST_NODE.major && minor < LEAST_NODE.minor)) {
  console.error(
    `context-router needs Node ${LEAST_NODE.major}.${LEAST_NODE.minor} or later, and ${process.execPath} is ${process.versions.node}.`,
  );
  // A hook that fails would block the prompt.
  if (isHook) console.log('{}');
  else process.exitCode = 1;
} else if (isHook) void runHook(args, __dirname, loadMain);
else loadMain().run();
