import { toPlainText } from '../../base/render';
import { holdsWords, type Report } from '../../base/report';
import { COMMAND_PREFIX } from '../../base/wording';
import { scanReport } from '../../features/doctor/report';
import { SLASH_COMMANDS } from '../../features/inspect/slashCommands';
import { statsReport, usageOf } from '../../features/inspect/stats';
import { historyReport } from '../../features/inspect/usage';
import { ADAPTERS } from '../../hosts/table';
import { metricsOf } from '../../state/metrics';
import type { CommonOptions, Shell } from '../shell';

// What the router has done in a workspace, in any host, and what it has loaded.

export function slashCommand(name: string) {
  return (shell: Shell, options: CommonOptions, words: string[]): Promise<void> =>
    shell.withStatus(options, async (status, { store, catalog, gatherer }) => {
      const rebuild = async (): Promise<Report> => scanReport(await catalog());
      const context = {
        status,
        store,
        toolbox: () => gatherer.toolboxOf([]),
        rebuild,
        prefix: COMMAND_PREFIX,
      };
      const report = await SLASH_COMMANDS[name]!.run!(context, words.join(' '));
      if (options.json) shell.printJson(report);
      else shell.print(toPlainText(report));
    });
}

/** Of the whole workspace, since a terminal is in no one conversation. */
export function history(shell: Shell, options: CommonOptions, words: string[]): Promise<void> {
  const filter = words.join(' ');
  return shell.withStatus(options, (status) => {
    const matching = status.turns.filter(({ request, host, decision }) =>
      holdsWords([request, host, ...decision.skills.map(({ name }) => name)], filter),
    );
    if (options.json) shell.printJson(matching);
    else shell.print(toPlainText(historyReport({ ...status, lastTurn: undefined }, filter)));
  });
}

export function stats(shell: Shell, options: CommonOptions): Promise<void> {
  return shell.withStatus(options, (status) => {
    const usage = usageOf(status, (host) => ADAPTERS.find(({ name }) => name === host)?.mostListingTokens);
    const { misses, ...figures } = usage;
    const lessons = misses.map(({ turn: { id, request }, skill, by }) => ({ turn: id, request, skill, by }));
    if (options.json) shell.printJson({ ...figures, metrics: metricsOf(status.turns), lessons });
    else if (usage.turns === 0) shell.print('Nothing has been routed here yet.\n');
    else shell.print(toPlainText(statsReport(status, usage)));
  });
}
