import { basename, dirname } from 'node:path';
import { type Report, sentence } from '../../base/report';
import { counted } from '../../base/wording';
import type { Diagnostic } from '../../library/types';
import type { Catalog } from '../../routing/catalog';
import { diagnose } from './doctor';

const MOST_PROBLEMS = 10;

export function scanSummary(catalog: Catalog): string {
  const { skills, agents } = catalog;
  return `Found ${counted(skills.length, 'skill')} and ${counted(agents.length, 'agent')}, with ${counted(problemsIn(catalog).length, 'problem')}.`;
}

export function scanReport(catalog: Catalog): Report {
  const rows = problemsIn(catalog).map(({ path, line, message }) => ({
    label: `${basename(dirname(path))}/${basename(path)}${line === undefined ? '' : `:${line}`}`,
    text: message,
  }));
  const problems = { rows: rows.slice(0, MOST_PROBLEMS), more: Math.max(0, rows.length - MOST_PROBLEMS) };
  return { sections: [...sentence(scanSummary(catalog)).sections, ...(rows.length > 0 ? [problems] : [])] };
}

function problemsIn(catalog: Catalog): Diagnostic[] {
  return diagnose(catalog, []).filter(({ severity }) => severity !== 'info');
}
