import { once } from 'es-toolkit';
import { PhraseSet } from '../phrases';
import { phraseList } from '../wordLists';

// How requests are put, in English and Dutch.

const EDITING_VERBS = `
  add, build, bump, change, clean, configure, convert, create, delete, design, develop, document, draft, edit, fix,
  format, generate, harden, implement, improve, integrate, make, migrate, modify, move, optimize, patch, redesign,
  refactor, remove, rename, repair, replace, resolve, restyle, rewrite, sanitize, scaffold, secure, set, solve,
  speed up, style, translate, update, upgrade, write, beveilig, bouw, configureer, documenteer, herschrijf, herstel,
  implementeer, integreer, maak, migreer, ontwerp, ontwikkel, optimaliseer, repareer, schrijf, verbeter, verhelp,
  versnel, vervang, verwijder, voeg, wijzig`;

const OTHER_VERBS = `
  analyze, assess, audit, automate, benchmark, check, commit, compare, cut, debug, deploy, describe, diagnose,
  estimate, explain, export, extract, find, import, inspect, install, investigate, lint, list, merge, monitor, open,
  plan, prepare, profile, publish, push, query, rebase, release, review, run, scan, scrape, search, ship, show,
  summarize, test, train, troubleshoot, validate, verify, analyseer, automatiseer, beoordeel, draai, onderzoek, vind,
  zoek`;

/** Each with whether it asks for files to be changed. */
export const actionVerbs = once(
  () =>
    new PhraseSet([
      [true, phraseList(EDITING_VERBS)],
      [false, phraseList(OTHER_VERBS)],
    ]),
);

const phrases = (list: string): (() => PhraseSet<string>) =>
  once(() => new PhraseSet(phraseList(list).map((phrase) => [phrase, [phrase]] as const)));

export const smallTalk = phrases(`
  hi, hello, hey, howdy, good morning, good afternoon, good evening, good night, bye, goodbye, see you, thanks,
  thank you, thx, cheers, how are you, who are you, what's up, nice work, good job, well done, never mind, lol,
  hallo, hoi, bedankt, dank je, doei`);

export const goAhead = phrases(`
  yes, yeah, yep, sure, go ahead, go on, go for it, do it, do that, now do, continue, proceed, carry on, keep going, retry,
  ja, ga door, doe maar`);

/** Words that point at something said earlier. */
export const pointers = phrases(`
  it, that, them, those, one, ones, same, also, too, instead, again, rest, former, latter, previous, remaining, undo`);

/** How a plain question starts. "Can you…" and "kun je…" are polite tasks, so they are not here. */
export const QUESTION =
  /^\W*(?:(?:hi|hey|ok|okay|so|and|now|please|en)\W+)*(?:what|how|why|when|where|which|who|is|are|does|should|explain|describe|tell|wat|hoe|waarom|wanneer|waar|welke?|wie|zijn|leg|vertel|(?:did|was|were|has|(?:do|have) (?:i|we|you|they)|(?:can|could|will|would) (?:the|this|that|it|these|they))(?=.*\?\s*$))\b/i;

/** What follows "don't" or "without" to keep every agent out. A "user agent" is none. */
export const ANY_AGENT = /^(?:(?:use|using|run|dispatch) )?(?:(?:an?|any|the) )?(?:sub-?)?agents?\b/i;
