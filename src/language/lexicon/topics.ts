import { once, uniqBy } from 'es-toolkit';
import { type PhraseHit, PhraseSet } from '../phrases';
import { phraseList, wordList } from '../wordLists';
import { phraseOf } from '../words';
import type { Activity } from './activities';
import type { Intent } from './intents';

interface TopicRow {
  /** The heading under which lists show the entries about it. */
  capability: string;
  intent?: Intent;
  /** The field that it counts as towards a request's complexity. Work that is done in every field has none. */
  domain?: string;
  /** The activity that is this topic, however a request words it. */
  activity?: Activity;
  /** How requests and entries name it, in English and Dutch. */
  /** What work on it is in, even where nothing names that. */
  technology?: string;
  words: string;
  /** Words that also have an everyday meaning, or that fit other topics as well. */
  hints: string;
}

// prettier-ignore
const TABLE = {
  review: {
    capability: 'Code review', intent: 'code-quality', activity: 'review',
    words: 'review, reviewer, pull request, pr, lint, code quality, diff', hints: 'maintainability, beoordeel',
  },
  refactoring: {
    capability: 'Code review', intent: 'code-quality', activity: 'refactor',
    words: 'refactor, code smell, clean up, technical debt, tech debt', hints: 'simplify, duplication, legacy',
  },
  debugging: {
    capability: 'Debugging', intent: 'code-quality', activity: 'debug',
    words: `debug, debugger, bug, error, exception, crash, stack trace, traceback, segfault, typeerror, memory leak,
      race condition, failing test, root cause, troubleshoot, foutmelding, fout, fouten, crasht, debuggen`,
    hints: 'fix, broken, fails, failure, hangs, diagnose, regression, kapot, faalt, repareer, oplossen',
  },
  testing: {
    capability: 'Testing', intent: 'code-quality', domain: 'testing', activity: 'test',
    words: 'test, tester, coverage, tdd, qa, jest, vitest, pytest, unittest, testen, testdekking',
    hints: 'mock, assertion, fixture',
  },
  endToEnd: {
    capability: 'Testing', intent: 'code-quality', domain: 'testing',
    words: 'e2e, end-to-end test, playwright, cypress, browser test, smoke test, ketentest, acceptatietest',
    hints: 'end-to-end, scenario',
  },
  security: {
    capability: 'Security', intent: 'security', domain: 'security', activity: 'security',
    words: `security, vulnerability, xss, csrf, injection, owasp, cve, pentest, threat, encryption, secret, api key,
      beveiliging, beveiligingslek, kwetsbaarheid, kwetsbaarheden`,
    hints: 'audit, exploit, compliance, credentials, veilig, lek',
  },
  authentication: {
    capability: 'Security', intent: 'security', domain: 'security',
    words: `authentication, authorization, auth, oauth, jwt, sso, 2fa, password reset, authenticatie, autorisatie,
      login system, login systeem, loginsysteem, inlogsysteem`,
    hints: 'login, registration, sign up, sign in, password, session, inloggen, registratie, wachtwoord',
  },
  backend: {
    capability: 'APIs and back end', domain: 'backend',
    words: `api, endpoint, backend, back-end, graphql, grpc, webhook, middleware, microservice, server-side,
      business logic, fastapi, django, nestjs, eindpunt`,
    hints: 'rest, server, controller, crud, rate limit, pagination, sdk, paginering',
  },
  database: {
    capability: 'Data and databases', intent: 'data', domain: 'database', technology: 'sql',
    words: `database, db, dba, sql, schema, postgres, postgresql, mysql, sqlite, mongodb, prisma, orm, foreign key,
      stored procedure, slow query, migration, databank, trage query`,
    hints: 'query, table, index, column, row, data model, replica, deadlock, mongo, migratie, tabel, kolom',
  },
  data: {
    capability: 'Data and databases', intent: 'data', domain: 'data',
    words: `etl, data pipeline, data engineer, data analyst, data scientist, warehouse, dataset, analytics, airflow,
      dbt, kafka, csv, parquet, spreadsheet, datapijplijn, datawarehouse`,
    hints: 'ingest, spark, dag, gegevens',
  },
  frontend: {
    capability: 'Design and UI', intent: 'ui-design', domain: 'frontend', activity: 'design',
    words: `frontend, front-end, ui, css, html, react, vue, svelte, angular, tailwind, navbar, dropdown, responsive,
      landing page, web page, user interface, dark mode, redesign, restyle, styling, layout, design system,
      webpagina, gebruikersinterface`,
    hints: `component, button, modal, page, screen, form, theme, dashboard, animation, web app, componenten, knop,
      pagina, scherm, formulier`,
  },
  design: {
    capability: 'Design and UI', intent: 'ui-design', domain: 'design',
    words: `ux, wireframe, mockup, user flow, user journey, user research, usability, user experience,
      interaction design, gebruikerservaring, gebruiksvriendelijkheid`,
    hints: 'onboarding, prototype, persona, figma',
  },
  accessibility: {
    capability: 'Design and UI', intent: 'ui-design', domain: 'accessibility',
    words: 'accessibility, a11y, wcag, aria, screen reader, keyboard navigation, toegankelijkheid, schermlezer',
    hints: 'accessible, contrast, alt text, toegankelijk',
  },
  infrastructure: {
    capability: 'Deployment', intent: 'infrastructure', domain: 'infrastructure', activity: 'ops',
    words: `deploy, devops, docker, dockerfile, kubernetes, k8s, terraform, helm, ci, github actions, infrastructure,
      sre, hosting, uitrollen, deployen, infrastructuur`,
    hints: `staging, production, container, pipeline, rollback, rollout, cloud, cluster, pod, ingress, provision, infra,
      monitoring, alert, aws, azure, gcp, productie, uitrol`,
  },
  release: {
    capability: 'Deployment', intent: 'infrastructure', activity: 'release',
    words: 'release, semver', hints: 'publish, version, launch',
  },
  documentation: {
    capability: 'Documentation', intent: 'documentation', domain: 'documentation', activity: 'docs',
    words: `documentation, docs, readme, changelog, release notes, docstring, jsdoc, tutorial, technical writer,
      documentatie, documenteer, handleiding`,
    hints: 'document, comments, guide, runbook, blog',
  },
  architecture: {
    capability: 'Planning and product', domain: 'architecture',
    words: `architecture, system design, monolith, design pattern, scalability, adr, architectuur, systeemontwerp,
      schaalbaarheid`,
    hints: 'architect, modules, coupling, trade-offs, structure, structuur',
  },
  planning: {
    capability: 'Planning and product', intent: 'planning', activity: 'plan',
    words: 'plan, roadmap, estimate, prioritize, milestone, requirements, brainstorm, backlog, sprint',
    hints: 'stakeholder, product, strategy, meeting',
  },
  explanation: {
    capability: 'Documentation', intent: 'explanation', activity: 'explain',
    words: 'explain, what is, how does, why does, walk me through, teach, summarize', hints: 'leg uit',
  },
  ai: {
    capability: 'AI and machine learning', domain: 'ai',
    words: `llm, machine learning, ml, mlops, ai engineer, embedding, rag, chatbot, openai, neural network, fine-tune,
      vector search, prompt engineering, taalmodel, neuraal netwerk`,
    hints: 'ai, prompt, inference, training, classifier',
  },
  performance: {
    capability: 'Performance', domain: 'performance', activity: 'performance',
    words: `performance, slow, latency, optimize, speed up, bottleneck, profiling, throughput, traag, trage, langzaam,
      langzame, optimaliseer, optimaliseren, prestaties`,
    hints: 'benchmark, cache, load test',
  },
  git: {
    capability: 'Set-up and tooling', activity: 'git',
    words: `git, rebase, cherry-pick, merge conflict, commit message, squash, version control, mergeconflict,
      commitbericht`,
    hints: 'commit, branch, merge, stash, samenvoegen',
  },
  tooling: { capability: 'Set-up and tooling', words: 'install, setup, cli, scaffold', hints: 'configure, upgrade' },
  search: {
    capability: 'Set-up and tooling',
    words: `usages, callers, references to, code search, codebase search, search the codebase, in the codebase, grep,
      in de codebase, aanroepen van`,
    hints: 'explorer, locate, find, defined, zoek, vind',
  },
  browser: {
    capability: 'Set-up and tooling',
    words: 'scrape, scraper, puppeteer, selenium, headless browser, browser automation, scrapen',
    hints: 'browser, screenshot, crawl, schermafbeelding',
  },
  memory: {
    capability: 'Other',
    words: `we discussed, we decided, earlier conversation, previous conversation, past conversation, past decision,
      last session, episodic memory, eerder besproken, vorig gesprek, vorige sessie, weet je nog`,
    hints: 'remember, recall, last time, herinner, vorige keer',
  },
  fullStack: {
    capability: 'APIs and back end',
    words: `full-stack, fullstack, complete feature, complete application, entire app, volledige applicatie,
      complete applicatie`,
    hints: 'from scratch, vanaf nul',
  },
  coordination: {
    capability: 'Other',
    words: 'orchestrator, coordinator, sub-agents, subagents, multi-agent', hints: 'delegates, other agents',
  },
} satisfies Record<string, TopicRow>;

export type Topic = keyof typeof TABLE;
/** The fields of work that requests, entries and routes are about. */
export const TOPICS: Readonly<Record<Topic, TopicRow>> = TABLE;
export const TOPIC_NAMES = Object.keys(TOPICS) as [Topic, ...Topic[]];

/** Parts of a product, and the domains that building one takes. Merely mentioning one takes none. */
const FEATURES: Record<string, string> = {
  'security backend': `login, log in, sign in, password reset, permissions, access control, user roles, inloggen,
    inlog, loginsysteem, inlogsysteem, rechten, payments, checkout, billing, subscriptions, betalingen, afrekenen,
    abonnementen`,
  'backend database': `registration, sign up, signup, users, user management, user accounts, user profiles, crud,
    inventory, booking system, order history, audit log, registratie, gebruikers, gebruikersbeheer, voorraad,
    reserveringen`,
  'frontend backend': `admin panel, shopping cart, file upload, notifications, live chat, webshop, web app,
    online store, beheerpaneel, winkelwagen, notificaties, meldingen`,
  frontend: 'dashboard, website, portal, settings page, portaal, formulier',
  'frontend data':
    'visualization, visualisation, charts, graphs, visualisatie, datavisualisatie, grafiek, grafieken',
  data: 'export, statistics, exporteren, rapportage, statistieken',
  'ai data': 'recommendation engine, semantic search, aanbevelingen',
};

/** These share a stem with a word that means something else, as "exception" does with "except". */
const UNSTEMMED = new Set(
  wordList(`
    accessibility accessible analytics animation authorization container documentation embedding exception hosting
    locate migration performance profiling requirements responsive styling users visualization visualisation
    documenteer
  `),
);

export interface TopicHit {
  topic: Topic;
  phrase: string;
  isHint: boolean;
}

const topicPhrases = once(
  () =>
    new PhraseSet<Omit<TopicHit, 'phrase'>>(
      TOPIC_NAMES.flatMap((topic) => [
        [{ topic, isHint: false }, phraseList(TOPICS[topic].words)] as const,
        [{ topic, isHint: true }, phraseList(TOPICS[topic].hints)] as const,
      ]),
    ),
);
const featurePhrases = once(
  () =>
    new PhraseSet(Object.entries(FEATURES).map(([domains, list]) => [wordList(domains), phraseList(list)])),
);

/** In order of appearance. A word inside a longer phrase counts for that phrase alone: "API key" is no API. */
export function topicHitsIn(text: string): TopicHit[] {
  const hits = hitsIn(topicPhrases(), text);
  const isInside = (stems: readonly string[]): boolean =>
    hits.some((hit) => !hit.value.isHint && hit.length > stems.length && hit.stems.includes(stems[0]!));
  return uniqBy(hits, ({ value, stems }) => `${value.topic} ${stems.join()}`)
    .filter(({ stems }) => stems.length > 1 || !isInside(stems))
    .map(({ value, phrase }) => ({ ...value, phrase }));
}

/** Each with the domains that building it takes. */
export function featuresIn(text: string): PhraseHit<string[]>[] {
  return hitsIn(featurePhrases(), text);
}

function hitsIn<T>(phrases: PhraseSet<T>, text: string): PhraseHit<T>[] {
  const lowerCase = text.toLowerCase();
  return phrases
    .find(phraseOf(text))
    .filter(({ phrase }) => !UNSTEMMED.has(phrase) || lowerCase.includes(phrase));
}
