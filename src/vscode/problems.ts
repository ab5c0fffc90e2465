import * as vscode from 'vscode';
import { groupBy } from '../base/collections';
import { diagnose } from '../features/doctor/doctor';
import type { Diagnostic } from '../library/types';
import { readFaults } from '../state/faults';
import type { Core } from './core';

const SEVERITIES: Record<Diagnostic['severity'], vscode.DiagnosticSeverity> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};
/** The editor cuts a range at the end of its line. */
const PAST_LINE_END = 10_000;

/** Keeps the doctor's findings in the Problems panel. */
export function registerProblems({
  registry,
  folders,
}: Pick<Core, 'registry' | 'folders'>): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('Context Router');
  const subscription = registry.onDidChange((catalog) => {
    const byFile = groupBy(diagnose(catalog, readFaults(folders.state)), ({ path }) => path);
    collection.clear();
    collection.set([...byFile].map(([path, found]) => [vscode.Uri.file(path), found.map(toProblem)]));
  });
  return vscode.Disposable.from(subscription, collection);
}

function toProblem({ severity, message, line = 1 }: Diagnostic): vscode.Diagnostic {
  const range = new vscode.Range(line - 1, 0, line - 1, PAST_LINE_END);
  return Object.assign(new vscode.Diagnostic(range, message, SEVERITIES[severity]), {
    source: 'Context Router',
  });
}
