import * as z from 'zod';
import { Refusal } from '../base/errors';

export interface ToolSpec {
  name: string;
  description: string;
  inputSchema?: object;
}

/** A tool of the router's own. It is defined once, and each host adapts it. */
export interface Tool<Context> extends ToolSpec {
  title: string;
  /** For a host that takes zod itself. */
  input: z.ZodObject;
  inputSchema: object;
  /** Checks the input first. Throws a Refusal that the model can act on. */
  run: (context: Context, input: unknown) => Promise<string>;
}

export function defineTool<Context, Input extends z.ZodObject>(definition: {
  name: string;
  title: string;
  description: string;
  input: Input;
  run: (context: Context, input: z.output<Input>) => string | Promise<string>;
}): Tool<Context> {
  return {
    ...definition,
    get inputSchema(): object {
      const { type, properties, required } = z.toJSONSchema(definition.input, { io: 'input' });
      return { type, properties, required };
    },
    run: async (context, input) => definition.run(context, checked(definition.input, input)),
  };
}

export function checked<Input extends z.ZodObject>(schema: Input, input: unknown): z.output<Input> {
  const result = schema.safeParse(input);
  if (!result.success) throw new Refusal(`The input is not valid. ${z.prettifyError(result.error)}`);
  return result.data;
}
