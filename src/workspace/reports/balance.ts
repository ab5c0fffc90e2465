import { counted, figure } from '../../base/wording';
import type { Balance } from '../../state/tokenBalance';

export function balanceRows({ listing, router, saved }: Balance): string[] {
  return [
    `A request carries ${counted(listing, 'token')} of the host’s listing, or ${figure(router)} of the router’s skills.`,
    `With the listing off, that ${saved >= 0 ? 'saves' : 'costs an extra'} ${figure(Math.abs(saved))} in all.`,
  ];
}
