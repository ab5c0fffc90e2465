import type { ScanLog } from '../scanLog';
import type { ConfigLayer } from './layers';

const BY_LENGTH = 'length alone never makes a request complex';

/** Every level takes the same keys, but these have nothing to bound. */
const IDLE_THRESHOLDS = [
  ['simple', 'min_domains', 'no level is below simple'],
  ['high', 'max_words', BY_LENGTH],
  ['complex', 'max_words', BY_LENGTH],
  ['complex', 'max_domains', 'no level is above complex'],
] as const;

/** Warns of settings that are valid and can have no effect. */
export function checkIdleKeys(layers: readonly ConfigLayer[], log: ScanLog): void {
  for (const { settings, path, lineOf } of layers) {
    for (const [level, key, reason] of IDLE_THRESHOLDS) {
      if (settings.dispatch?.complexity_thresholds?.[level]?.[key] === undefined) continue;
      log.warn(
        path,
        `complexity_thresholds.${level}.${key} is ignored: ${reason}.`,
        lineOf(['dispatch', 'complexity_thresholds', level, key]),
      );
    }
  }
}
