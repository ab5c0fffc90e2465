import { SLASH_COMMANDS } from '../../features/inspect/slashCommands';
import { ADAPTERS } from '../../hosts/table';
import { toPlainText } from '../../base/render';
import { holdsWords, type Report, sentence } from '../../base/report';
import { statsReport, usageOf } from '../../features/inspect/stats';
import { historyReport } from '../../features/inspect/usage';
import { Toolbox } from '../../routing/toolbox';
import { metricsOf } from '../../state/metrics';
import { printJson } from '../terminal';
import { type CommonOptions, withStatus } from '../workspace';

// What the router has done in a workspace, in any host, and what it has loaded.

export function slashCommand(name: string, argument: string, options: CommonOptions): Promise<void> {
  return withStatus(options, async (status, { store, catalog }) => {
    const toolbox = (): Promise<Toolbox> => Promise.resolve(new Toolbox([]));
    const context = { status, store, toolbox, rebuild: catalog, prefix: 'context-router ' };
    print(await SLASH_COMMANDS[name]!.run!(context, argument), options);
  });
}

/** Of the whole workspace, since a terminal is in no one conversation. */
export function history(filter: string, options: CommonOptions): Promise<void> {
  return withStatus(options, (status) => {
    const matching = status.turns.filter(({ request, host, decision }) =>
      holdsWords([request, host, ...decision.skills.map(({ name }) => name)], filter),
    );
    if (options.json) printJson(matching, 2);
    else print(historyReport({ ...status, lastTurn: undefined }, filter), options);
  });
}

export function stats(options: CommonOptions): Promise<void> {
  return withStatus(options, (status) => {
    const usage = usageOf(status, (host) => ADAPTERS.find(({ name }) => name === host)?.mostListingTokens);
    const { misses, ...figures } = usage;
    const lessons = misses.map(({ turn: { id, request }, skill, by }) => ({ turn: id, request, skill, by }));
    if (options.json) printJson({ ...figures, metrics: metricsOf(status.turns), lessons }, 2);
    else
      print(
        usage.turns > 0 ? statsReport(status, usage) : sentence('Nothing has been routed here yet.'),
        options,
      );
  });
}

function print(report: Report, { json }: CommonOptions): void {
  if (json) printJson(report, 2);
  else process.stdout.write(toPlainText(report));
}
