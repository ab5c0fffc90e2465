import { readdirSync } from 'node:fs';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

/** Lowest first. A folder imports only from those below it, and never from one beside it. */
const FLOORS = [
  ['base'],
  ['language'],
  ['library'],
  ['routing'],
  ['state'],
  ['workspace'],
  ['delivery'],
  ['features'],
  ['hosts', 'chat'],
  ['resident'],
  ['vscode', 'cli'],
];

const noVscode = { regex: '^vscode$', message: 'Only extension.ts and src/vscode may import vscode.' };
const noChat = { regex: '/(chat|participant)(/|$)', message: 'Only the participant may depend on chat/.' };
const noEffects = [
  { regex: '^node:|/base/(files|paths|cacheFile|userFolders)$|/encoder/', message: 'Routing is pure.' },
  {
    regex: '/library/(?!names$|config/gating$)',
    allowTypeImports: true,
    message: 'Routing takes only types from the library.',
  },
];

const forbid = (...patterns) => ({ '@typescript-eslint/no-restricted-imports': ['error', { patterns }] });
const anyOf = (folders, message) => ({ regex: `^(\\.\\./)+(${folders.join('|')})(/|$)`, message });
const foldersIn = (folder) =>
  readdirSync(new URL(`src/${folder}`, import.meta.url), { withFileTypes: true })
    .filter((item) => item.isDirectory())
    .map(({ name }) => name);

const layerRules = FLOORS.flatMap((peers, floor) =>
  peers.flatMap((folder) => {
    const outOfReach = [...FLOORS.slice(floor).flat(), 'extension'].filter((other) => other !== folder);
    const upward = anyOf(outOfReach, 'Imports point one way.');
    const usual = [
      upward,
      folder === 'vscode' ? noChat : noVscode,
      ...(folder === 'routing' ? noEffects : []),
    ];
    if (folder === 'resident' || folder === 'cli') usual.push(noChat);
    const parts = folder === 'features' || folder === 'hosts' ? foldersIn(folder) : [];
    const apart = (part) => ({
      // Hosts read each other's skills, so they may ask where those are.
      regex: `^(\\.\\./)+(${parts.filter((other) => other !== part).join('|')})/(?!folders$)`,
      message: `The parts of ${folder}/ do not import each other. Move what they share down a floor.`,
    });
    return [
      { files: [`src/${folder}/**`], rules: forbid(...usual) },
      ...parts.map((part) => ({ files: [`src/${folder}/${part}/**`], rules: forbid(...usual, apart(part)) })),
      ...(folder === 'vscode' ? [{ files: ['src/vscode/participant/**'], rules: forbid(upward) }] : []),
    ];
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
    files: ['src/{library,state,workspace,delivery,features,hosts,cli/commands}/**'],
    ignores: ['src/cli/commands/{doctor,examples}.ts'],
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
