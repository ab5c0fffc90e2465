#!/usr/bin/env node
// This is `dist/cli.js`. A hook runs on every prompt and tool call, so it loads no more than this small bundle.
import { runHook } from './hookClient';
import type * as Main from './main';

// eslint-disable-next-line @typescript-eslint/no-require-imports
const loadMain = (): typeof Main => require('./launcher.cjs') as typeof Main;

const [command, ...args] = process.argv.slice(2);
if (command === 'hook' && !args.includes('--help') && !args.includes('-h'))
  void runHook(args, __dirname, loadMain);
else loadMain().run();
