/** The categories that a skill may declare. Each topic belongs to at most one. */
export const INTENTS = [
  'code-quality',
  'ui-design',
  'data',
  'infrastructure',
  'documentation',
  'security',
  'explanation',
  'planning',
] as const;
export type Intent = (typeof INTENTS)[number];
