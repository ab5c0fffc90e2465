import { SLASH_COMMANDS } from '../../features/inspect/slashCommands';
import { ADAPTERS } from '../../hosts/table';
import { toPlainText } from '../../base/render';
import { holdsWords, type Report, sentence } from '../../base/report';
import { statsReport, usageOf } from '../../features/inspect/stats';
import { historyReport } from '../../features/inspect/usage';
import { Toolbox } from '../../routing/toolbox';
import { metricsOf } from '../../state/metrics';
import { type CommonOptions, type Shell } from '../shell';
import { COMMAND_PREFIX } from '../../base/wording';
import { scanReport } from '../../features/doctor/report';

// What the router has done in a workspace, in any host, and what it has loaded.

export function slashCommand(
  shell: Shell,
  name: string,
  argument: string,
  options: CommonOptions,
): Promise<void> {
  return shell.withStatus(options, async (status, { store, catalog }) => {
    const toolbox = (): Promise<Toolbox> => Promise.resolve(new Toolbox([]));
    const context = {
      status,
      store,
      toolbox,
      rebuild: async () => scanReport(await catalog()),
      prefix: COMMAND_PREFIX,
    };
    print(shell, await SLASH_COMMANDS[name]!.run!(context, argument), options);
  });
}

/** Of the whole workspace, since a terminal is in no one conversation. */
export function history(shell: Shell, filter: string, options: CommonOptions): Promise<void> {
  return shell.withStatus(options, (status) => {
    const matching = status.turns.filter(({ request, host, decision }) =>
      holdsWords([request, host, ...decision.skills.map(({ name }) => name)], filter),
    );
    if (options.json) shell.printJson(matching);
    else print(shell, historyReport({ ...status, lastTurn: undefined }, filter), options);
  });
}

export function stats(shell: Shell, options: CommonOptions): Promise<void> {
  return shell.withStatus(options, (status) => {
    const usage = usageOf(status, (host) => ADAPTERS.find(({ name }) => name === host)?.mostListingTokens);
    const { misses, ...figures } = usage;
    const lessons = misses.map(({ turn: { id, request }, skill, by }) => ({ turn: id, request, skill, by }));
    if (options.json) shell.printJson({ ...figures, metrics: metricsOf(status.turns), lessons });
    else
      print(
        shell,
        usage.turns > 0 ? statsReport(status, usage) : sentence('Nothing has been routed here yet.'),
        options,
      );
  });
}

function print(shell: Shell, report: Report, { json }: CommonOptions): void {
  if (json) shell.printJson(report);
  else shell.print(toPlainText(report));
}
