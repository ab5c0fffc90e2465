import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { installDependencies, ROOT } from './programs.js';

process.chdir(ROOT);
// `npm install --global .` builds a clone without installing its dependencies.
installDependencies();
const { build } = await import('esbuild');

const shared = {
  absWorkingDir: process.cwd(),
  bundle: true,
  minify: true,
  logLevel: 'warning',
  outdir: 'dist',
};
const forNode = { ...shared, platform: 'node', target: 'node20.19', mainFields: ['module', 'main'] };

const TOKENIZER = 'gpt-tokenizer/encoding/cl100k_base';
// CommonJS starts sooner than modules do. An `import()` still puts off running a module until it is needed.
const commonJs = { ...forNode, format: 'cjs', supported: { 'dynamic-import': false } };
const asCjs = { outExtension: { '.js': '.cjs' } };
// One of secretlint's rules loads a megabyte of cryptography to read `.p12` files, which it is never given.
const withoutKeyFileReader = {
  name: 'without-key-file-reader',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/index-/ }, ({ kind, importer }) =>
      kind === 'dynamic-import' && importer.includes('secretlint') ? { external: true } : undefined,
    ),
};
/** Puts in a module's place one whose exports load `file` when they are first read. */
const onFirstUse = (filter, file, names) => ({
  name: file,
  setup(bundler) {
    const getterOf = (name) =>
      `Object.defineProperty(exports, '${name}', { enumerable: true, get: () => (own ??= require('./${file}')).${name} });`;
    bundler.onResolve({ filter }, () => ({ path: file, namespace: file }));
    bundler.onLoad({ filter: /./, namespace: file }, () => ({
      contents: `let own; ${names.map(getterOf).join('')}`,
    }));
  },
});
// Each of these is about as large as all the rest, and many runs need none of them.
const librariesApart = {
  alias: { undici: './http.cjs' },
  external: ['./tokenizer.cjs', './tables.cjs', './http.cjs', 'vscode'],
  plugins: [
    onFirstUse(/^gpt-tokenizer/, 'tokenizer.cjs', ['countTokens']),
    onFirstUse(/\.\/tables$/, 'tables.cjs', ['secretRules', 'entries', 'requestMeaning', 'requestWords']),
  ],
};

const bundles = [
  // Every hook parses `cli.js`, so it holds nothing that a hook with a resident does not run.
  {
    ...commonJs,
    entryPoints: { cli: 'src/cli/client.ts', control: 'src/resident/control.ts' },
    external: ['./main.cjs', './control'],
  },
  {
    ...commonJs,
    ...asCjs,
    entryPoints: { tokenizer: TOKENIZER, http: 'undici', tables: 'src/language/tables.ts' },
    plugins: [withoutKeyFileReader],
  },
  {
    ...commonJs,
    ...asCjs,
    ...librariesApart,
    entryPoints: {
      main: 'src/cli/main.ts',
      extension: 'src/extension.ts',
      scanner: 'src/vscode/scanWorker.ts',
    },
  },
  {
    ...forNode,
    entryPoints: { embedder: 'src/language/encoder/worker.ts' },
    format: 'esm',
    outExtension: { '.js': '.mjs' },
    // Bundled CommonJS libraries still call `require` for Node's own modules.
    banner: {
      js: "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url);",
    },
  },
  {
    ...shared,
    entryPoints: { sidebar: 'webview/main.tsx' },
    target: 'chrome120',
    loader: { '.ttf': 'file' },
  },
];

const embeddingRuntime = ['mjs', 'wasm'].map(
  (ending) => `node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.${ending}`,
);

rmSync('dist', { recursive: true, force: true });
await Promise.all(bundles.map((bundle) => build(bundle)));
for (const path of embeddingRuntime) copyFileSync(path, join('dist', basename(path)));
writeFileSync('dist/package.json', JSON.stringify({ type: 'commonjs' }));
