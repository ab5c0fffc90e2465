import { once } from 'es-toolkit';
import type { Meaning } from '../language/encoder/meaning';
import type { Catalog } from '../routing/catalog';
import type { Choice, HostLimits, Memory, RouteInput } from '../routing/input';
import { productNameStemsIn } from '../routing/ranking/entries';
import { passagesOfTool } from '../routing/ranking/tools';
import { readRequest } from '../routing/request/reading';
import { type Request, wordingOf } from '../routing/request/wording';
import { type LiveTool, Toolbox } from '../routing/toolbox';

/** A request as a host has it. */
export interface HostRequest extends HostLimits {
  request: Request;
  tools?: readonly LiveTool[];
  attachedTools?: readonly string[];
  choice?: Choice;
}

export type CountTokens = (texts: readonly string[]) => Promise<number[]>;

interface Measured {
  signature: string;
  toolbox: Toolbox;
  passages: () => string[][];
}

const NO_ENTRIES: string[][] = [];

/** Waits for whatever routing needs, so that routing itself never has to. Every host goes through this. */
export class Gatherer {
  private measured?: Measured;
  private readonly noTools = measure('', new Toolbox([]));

  constructor(
    private readonly meaning: Pick<Meaning, 'compare'>,
    private readonly countTokens: CountTokens,
  ) {}

  async gather(catalog: Catalog, query: HostRequest, memory: Memory): Promise<RouteInput> {
    const { request, tools = [], attachedTools = [], choice = {}, ...limits } = query;
    const { toolbox, passages } = await this.measure(tools);
    const documents = { entries: catalog.derive(passagesOfEntries), tools: passages() };
    const wording = wordingOf(request);
    const { state, vector, similarities } = await this.meaning.compare(wording.gist, documents);
    const reading = readRequest(wording, {
      subject: memory.subject,
      meaning: vector,
      productNameStems: catalog.derive(productNameStemsIn),
    });
    const toolsByStep = [];
    for (const step of similarities && tools.length > 0 ? wording.steps : [])
      toolsByStep.push(
        (await this.meaning.compare(step, { ...documents, entries: NO_ENTRIES })).similarities?.tools,
      );
    const near = similarities && { ...similarities, toolsByStep };
    return {
      request,
      reading,
      toolbox,
      attachedTools,
      memory,
      choice,
      limits,
      meaning: state,
      similarities: near,
    };
  }

  async toolboxOf(tools: readonly LiveTool[]): Promise<Toolbox> {
    return (await this.measure(tools)).toolbox;
  }

  /** Hosts do not say when their tools change, so each list is compared with the last. */
  private async measure(tools: readonly LiveTool[]): Promise<Measured> {
    if (tools.length === 0) return this.noTools;
    const signature = JSON.stringify(tools);
    if (this.measured?.signature === signature) return this.measured;
    const counts = await this.countTokens(tools.map(schemaTextOf));
    const toolbox = new Toolbox(tools.map((tool, at) => ({ ...tool, tokens: counts[at] ?? 0 })));
    return (this.measured = measure(signature, toolbox));
  }
}

export function passagesOfEntries({ registry }: Catalog): string[][] {
  return registry.entries.map(({ passages }) => passages);
}

/** A tool as a model is shown it. */
export function schemaTextOf({ name, description, inputSchema }: Omit<LiveTool, 'isMcp'>): string {
  return JSON.stringify({ name, description, parameters: inputSchema });
}

function measure(signature: string, toolbox: Toolbox): Measured {
  return { signature, toolbox, passages: once(() => toolbox.tools.map(passagesOfTool)) };
}
