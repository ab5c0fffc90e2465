import { lazyPhraseSet } from '../text/phrases';

export const INTENTS = [
  'code-quality',
  'ui-design',
  'data',
  'infrastructure',
  'documentation',
  'security',
  'explanation',
  'planning',
] as const;
export type Intent = (typeof INTENTS)[number];

const INTENT_WORDS: Record<Intent, string> = {
  'code-quality':
    'review, refactor, lint, bug, debug, test, pull request, pr, diff, code smell, coverage, clean up',
  'ui-design': 'ui, ux, redesign, css, restyle, layout, theme, styling, responsive, accessibility',
  data: 'database, sql, query, schema, dataset, etl, analytics, csv, migration, spreadsheet',
  infrastructure: 'deploy, docker, kubernetes, terraform, ci, pipeline, release, cloud, cluster, hosting',
  documentation: 'docs, documentation, readme, changelog, tutorial, docstring, release notes',
  security: 'security, vulnerability, auth, authentication, secret, xss, csrf, injection, encryption, cve',
  explanation: 'explain, what is, how does, why does, walk me through, teach, summarize, summarise',
  planning: 'plan, roadmap, estimate, prioritize, prioritise, milestone, requirements, brainstorm, backlog',
};

const CAPABILITY_WORDS = {
  'Code review': 'code review, review, reviewer, pull request, pr, lint, code quality, refactor',
  Testing: 'test, tdd, coverage, e2e, playwright, mock, qa, benchmark',
  Debugging: 'debug, debugger, troubleshoot, diagnose, root cause, crash, bug, stack trace',
  Security: 'security, vulnerability, authentication, auth, threat, secret, compliance',
  'Design and UI': 'ui, ux, css, frontend, front-end, design system, accessibility, styling, figma, layout',
  'Data and databases': 'database, sql, schema, etl, analytics, dataset, query, postgres, spreadsheet',
  Deployment: 'deploy, release, ci, docker, kubernetes, terraform, infrastructure, cluster, provision',
  Documentation: 'documentation, docs, readme, changelog, writing, tutorial, blog',
  'Planning and product': 'plan, roadmap, stakeholder, sprint, requirements, product, strategy, meeting',
  'AI and machine learning': 'machine learning, llm, inference, training, fine-tune, embedding, rag, neural',
  'APIs and back end': 'api, endpoint, backend, back-end, graphql, grpc, server, webhook, sdk',
  Performance: 'performance, profiling, latency, throughput, optimize, optimise',
  'Set-up and tooling': 'install, setup, set up, configure, cli, git, scaffold, upgrade',
};

const intents = lazyPhraseSet(INTENT_WORDS);
const capabilities = lazyPhraseSet(CAPABILITY_WORDS);

export function intentsIn(stems: readonly string[]): Intent[] {
  return intents().valuesIn(stems);
}

/** The kind of job that an entry does. Its name is asked first, since a description mentions many things. */
export function capabilityOf(name: readonly string[], description: readonly string[]): string {
  return capabilities().valuesIn(name)[0] ?? capabilities().valuesIn(description)[0] ?? 'Other';
}
