import { setFlagsFromString } from 'node:v8';
import { userFolders } from '../../base/userFolders';
import { type ResidentOptions, serve } from '../../resident/server';
import { runtimeFolder } from '../workspace';
import { performHook } from '../../hosts/answerHook';
import { performRoute } from './route';
import { performTool } from '../../hosts/answerToolCall';

/** Each job is the same code that a command runs for itself where there is no resident. */
const perform: ResidentOptions['perform'] = (job, origin, engines, isAbandoned) => {
  switch (job.kind) {
    case 'hook':
      return performHook(job, origin, engines, isAbandoned);
    case 'tool':
      return performTool(job, origin, engines);
    case 'route':
      return performRoute(job, origin, engines);
  }
};

export async function resident(): Promise<void> {
  // V8 would let garbage grow to four times what is in use before it collects any.
  setFlagsFromString('--heap-growing-percent=25');
  await serve({ folders: userFolders(), runtime: runtimeFolder(), perform });
  process.exit();
}
