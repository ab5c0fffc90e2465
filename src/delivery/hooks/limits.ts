import { COMMAND_PREFIX } from '../../base/wording';
import type { Config } from '../../library/config/schema';
import type { HostLimits } from '../../routing/input';

/** Text cannot be taken back, so a hook pastes only a sure match. */
export function hookLimitsOf({ hooks, auto_load_threshold: sureFrom }: Config['routing']): HostLimits {
  return {
    loadsFrom: hooks === 'suggest' ? Infinity : sureFrom,
    canAsk: false,
    isAdvisedOnly: true,
    loadCommand: `${COMMAND_PREFIX}load `,
  };
}
