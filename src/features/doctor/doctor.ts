import { compareText } from '../../base/collections';
import { figure, quoted, utcTime } from '../../base/wording';
import { damagedModelFiles } from '../../language/encoder/model';
import type { Diagnostic } from '../../library/types';
import type { Catalog } from '../../routing/catalog';
import { allowanceOf } from '../../routing/loading/budget';
import { conflictMap } from '../../routing/loading/conflicts/map';
import type { Fault } from '../../state/faults';
import type { SessionStore } from '../../state/store';
import { adviceOn } from './advice';

const SEVERITIES: Diagnostic['severity'][] = ['error', 'warning', 'info'];

/** Everything that is wrong with what is installed, the worst first. */
export function diagnose(
  catalog: Catalog,
  faults: readonly Fault[],
  others: readonly Diagnostic[] = [],
): Diagnostic[] {
  return [
    ...catalog.registry.diagnostics,
    ...contradictions(catalog),
    ...catalog.derive(adviceOn),
    ...faults.map(toDiagnostic),
    ...others,
  ].sort(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      compareText(a.path, b.path) ||
      (a.line ?? 0) - (b.line ?? 0),
  );
}

/** The router's own files that it has to do without. */
export function diagnoseDamage(store: SessionStore, modelFolder: string): Diagnostic[] {
  const warning = (path: string, message: string): Diagnostic => ({ severity: 'warning', message, path });
  return [
    ...store
      .damagedFiles()
      .map(({ path, holds }) =>
        warning(
          path,
          `This file is damaged, or from a later version, so its ${holds} cannot be read. Mend it or delete it.`,
        ),
      ),
    ...damagedModelFiles(modelFolder).map((path) =>
      warning(
        path,
        'This file of the embedding model is damaged, so routing goes by words. Run: context-router model install',
      ),
    ),
  ];
}

/** Settings that are each valid, but cannot all have their way. */
function contradictions(catalog: Catalog): Diagnostic[] {
  const { config, configPlaces: places } = catalog.registry;
  const found: Diagnostic[] = [];
  const warn = (place: (typeof places)[string], message: string): void => {
    if (place) found.push({ severity: 'warning', message, ...place });
  };
  const { window, available } = allowanceOf(config);
  if (available === 0)
    warn(
      places.budget,
      `The reserves take up all ${figure(window)} tokens of the total, so no skill can load.`,
    );
  const { auto_load_threshold: autoLoad, disambiguation_threshold: ask } = config.routing;
  if (autoLoad < ask)
    warn(
      places['routing.auto_load_threshold'] ?? places['routing.disambiguation_threshold'],
      `auto_load_threshold (${autoLoad}) is under disambiguation_threshold (${ask}), below which the router asks or offers.`,
    );
  const alwaysOn = new Set(catalog.skills.filter((skill) => skill.alwaysOn).map(({ name }) => name));
  for (const { first, second, reason } of alwaysOn.size > 1 ? catalog.derive(conflictMap) : []) {
    if (alwaysOn.has(first) && alwaysOn.has(second))
      warn(
        places.always_on,
        `${quoted(first)} and ${quoted(second)} conflict (${reason}), so only one of them loads.`,
      );
  }
  return found;
}

function toDiagnostic({ at, source, message, path }: Fault): Diagnostic {
  return { severity: 'warning', message: `${source} failed at ${utcTime(at)}: ${message}`, path };
}
