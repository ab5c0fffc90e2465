/** In the order that lists show them. */
export const ENTRY_STATES = [
  'pinned',
  'loaded',
  'last turn',
  'in conflict',
  'manual-only',
  'unloaded',
  'shadowed',
] as const;
export type EntryState = (typeof ENTRY_STATES)[number];
