import { wordList } from '../../../text/wordLists';

/** Action verbs in English and Dutch, by the kind of work that they ask for. */
export const VERBS = {
  build: `build, create, make, add, implement, develop, design, set up, scaffold, integrate, bouw, bouwen,
    maak, maken, voeg, toevoegen, implementeer, implementeren, ontwikkel, ontwerp, integreer, opzetten`,
  write: 'write, document, generate, draft, schrijf, schrijven, documenteer, genereer',
  change: `optimize, optimise, improve, refactor, redesign, rewrite, update, change, migrate, convert, rename,
    remove, delete, replace, edit, modify, sanitize, harden, upgrade, clean up, vervang,
    speed up, secure, configure, optimaliseer, optimaliseren, verbeter, verbeteren, herschrijf, wijzig,
    migreer, verwijder, versnel, beveilig, configureer`,
  repair: 'fix, repair, solve, resolve, patch, repareer, herstel, verhelp, fixen, oplossen, los',
  diagnose: 'debug, diagnose, investigate, troubleshoot, debuggen, onderzoek',
  review: `review, audit, check, scan, analyze, analyse, assess, inspect, plan, controleer, beoordeel,
    analyseer`,
  find: 'find, search, locate, look up, recall, remember, zoek, vind, herinner',
  run: `run, test, deploy, release, publish, commit, merge, rebase, squash, scrape, automate, train, draai,
    publiceer, automatiseer, uitrollen`,
};
export type Action = keyof typeof VERBS;

export const EDITING_ACTIONS: readonly Action[] = ['build', 'write', 'change', 'repair'];

/** How a plain question starts. "Can you…" and "kun je…" are polite tasks, so they are not here. */
export const QUESTION_OPENERS = wordList(`
  what how why when where which who is are does should explain describe tell
  wat hoe waarom wanneer waar welk welke wie zijn leg vertel
`);

/** These open a question where a question mark ends it. "Do a review" and "can anyone…" are tasks. */
export const YES_NO_OPENER =
  /^(?:did|was|were|has|(?:do|have) (?:i|we|you|they)|(?:can|could|will|would) (?:the|this|that|it|these|they))\b/;

/** What follows "don't" or "without" to keep every agent out. A "user agent" is none. */
export const ANY_AGENT = /^(?:(?:use|using|run|dispatch) )?(?:(?:an?|any|the) )?(?:sub-?)?agents?\b/i;

export const THANKS = wordList('thanks thank thx cheers bedankt dank');

export const COURTESIES = wordList('hi hey hello hoi hallo ok okay so and then now please graag en dan');

/** These share a stem with a word that means something else, as "exception" does with "except". */
export const UNSTEMMED = new Set(
  wordList(`
    accessibility accessible analytics animation authorization container documentation embedding exception
    locate performance responsive secure users visualization visualisation
    controleer documenteer genereer publiceer
  `),
);
