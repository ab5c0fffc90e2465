import * as z from 'zod';

const names = z.array(z.string());

/** A decision's gate, for a host that does not say which tools it has. Each call is checked against it. */
export const gateSchema = z.object({
  servers: names,
  /** Patterns of the tools that this turn's decision assigns. */
  open: names,
  /** The skills that the model may load, with the tools that each would open. */
  owners: z.array(z.object({ addresses: names, tools: names })),
});

export type CallGate = z.infer<typeof gateSchema>;
