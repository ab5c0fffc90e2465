import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

/** Lowest first. A layer imports only from those below it. */
const LAYERS = [
  ['base'],
  ['text'],
  ['lexicon'],
  ['registry', 'semantic'],
  ['routing'],
  ['session'],
  ['report'],
  ['engine'],
  ['turn'],
  ['hosts'],
  ['resident'],
  ['vscode', 'cli'],
];

const noVscode = { regex: '^vscode$', message: 'Only extension.ts and src/vscode may import vscode.' };
const noParticipant = { regex: '/participant(/|$)', message: 'Nothing may depend on the chat participant.' };
const noEffects = [
  { regex: '^node:|/base/(files|paths|cacheFile|userFolders)$|/semantic/', message: 'Routing is pure.' },
  {
    regex: '/registry/(?!names$|config/gating$)',
    allowTypeImports: true,
    message: 'Routing takes only types from the registry.',
  },
];

const forbid = (...patterns) => ({ '@typescript-eslint/no-restricted-imports': ['error', { patterns }] });

const layerRules = LAYERS.flatMap((peers, level) =>
  peers.map((layer) => {
    const outOfReach = [...LAYERS.slice(level).flat(), 'extension'].filter((other) => other !== layer);
    const upward = { regex: `^(\\.\\./)+(${outOfReach.join('|')})(/|$)`, message: 'Imports point one way.' };
    const own = layer === 'vscode' ? noParticipant : noVscode;
    return {
      files: [`src/${layer}/**`],
      rules: forbid(upward, own, ...(layer === 'routing' ? noEffects : [])),
    };
  }),
);

export default defineConfig(
  { ignores: ['dist', 'out', '.vscode-test'] },
  js.configs.recommended,
  ts.configs.recommended,
  { files: ['**/*.{js,cjs}'], rules: { 'no-undef': 'off', '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['{src,webview}/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  layerRules,
  {
    files: ['src/routing/**'],
    rules: {
      'no-restricted-globals': ['error', 'Date', 'process', 'performance', 'fetch', 'setTimeout'],
      'no-restricted-properties': ['error', { object: 'Math', property: 'random' }],
    },
  },
  {
    files: ['src/{registry,session,engine,hosts}/**'],
    ignores: ['src/hosts/setup/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['env', 'cwd'].map((property) => ({
          object: 'process',
          property,
          message: 'This may run in the resident. Use the caller’s folders or environment.',
        })),
      ],
    },
  },
  {
    files: ['webview/**'],
    ignores: ['webview/controls.tsx'],
    rules: forbid(noVscode, {
      regex: 'webview-ui-toolkit',
      message: 'Only controls.tsx may import the toolkit.',
    }),
  },
);
