import type { OnProgress } from '../../src/base/deadline';

export function progressOf(what: string): OnProgress {
  return (done, total) => {
    if (done % 500 === 0 || done === total) console.error(`${what}: ${done} of ${total}`);
  };
}
