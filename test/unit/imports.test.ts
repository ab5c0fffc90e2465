import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import ts from 'typescript';

const ROOT = join(import.meta.dirname, '../..');
const moduleOf = (path: string) => relative(ROOT, path).replace(/\.tsx?$/, '');

describe('the source’s imports', () => {
  it('have no cycle, not even through types', () => {
    const files = ['src', 'webview']
      .flatMap((folder) =>
        readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(ROOT, folder, name)),
      )
      .filter((path) => /\.tsx?$/.test(path));
    const importsOf = (path: string) =>
      ts
        .preProcessFile(readFileSync(path, 'utf8'))
        .importedFiles.map(({ fileName }) => moduleOf(join(dirname(path), fileName)));
    const imports = new Map(files.map((path) => [moduleOf(path), importsOf(path)]));

    const cycles: string[] = [];
    const done = new Set<string>();
    const visit = (name: string, trail: string[]) => {
      if (trail.includes(name)) cycles.push([...trail.slice(trail.indexOf(name)), name].join(' > '));
      else if (!done.has(name)) for (const next of imports.get(name) ?? []) visit(next, [...trail, name]);
      done.add(name);
    };
    for (const name of imports.keys()) visit(name, []);
    assert.ok(imports.get(join('src', 'extension')).includes(join('src', 'vscode', 'core')));
    assert.deepEqual(cycles, []);
  });
});
