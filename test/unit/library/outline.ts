import { relative } from 'node:path';
import { withForwardSlashes } from '../../../src/base/paths';
import type { Registry } from '../../../src/library/types';
import type { Scratch } from '../../support/scratch';

export function namesIn({ entries }: Registry) {
  return entries.filter(({ shadowedBy }) => !shadowedBy).map(({ name }) => name);
}

/** Each diagnostic as `severity path:line message`, with the path from the workspace. */
export function problemsIn({ diagnostics }: Registry, { workspace }: Scratch) {
  return diagnostics.map(({ severity, path, line, message }) => {
    const place = [withForwardSlashes(relative(workspace, path)), line].filter(Boolean).join(':');
    return `${severity} ${place} ${message}`;
  });
}
