// Every number that routing is tuned by. The ranker's weights are fitted instead: see ranking/weights.json.

export const REQUEST = {
  /** Past this, the middle of a request is taken to be a pasted document. */
  ownCharacters: 2_000,
  /** These two bound the time that ranking takes. */
  ownWords: 120,
  backgroundWords: 40,
  /** A path says what the work is on, and less about what the work is. */
  addressWeight: 0.5,
  /** A log mentions many things that the user is not asking about. */
  pasteWeight: 0.3,
  /** In words of the user's own: the most that a whole paste weighs. */
  backgroundTotal: 2,
  /** Each part is ranked separately, and `max_skills` is seldom higher. */
  parts: 4,
  /** A shorter clause only ends the one before, and a request of fewer clauses is one step. */
  leastStepWords: 4,
  leastSteps: 4,
  mostSteps: 16,
  otherStepWeight: 0.3,
  files: 20,
  /** Anything longer has a subject of its own. */
  followUpWords: 12,
  /** The chance from which something is taken to be so. */
  likely: 0.5,
  surely: 0.8,
  /** A name drops out of the subject after two turns that name other things. */
  fadedSubject: 0.3,
  /** These two keep a journal line short. */
  listed: 8,
  listedCharacters: 120,
};

export const BM25 = {
  /** Name, description, usage and body. A body is long and mentions much, so its length counts most. */
  fields: [
    { weight: 1.5, lengthEffect: 0.5 },
    { weight: 1, lengthEffect: 0.85 },
    { weight: 0.5, lengthEffect: 0.8 },
    { weight: 0.25, lengthEffect: 0.95 },
  ],
  /** A body repeats its subject. Where it is shorter than about this many words, the description counts up to double. */
  thinBody: 40,
  /** BM25's k1: the weighted count at which a word has half its worth. */
  saturation: 1.5,
  /** Rarity is judged as if this many typical documents stood beside the user's, so five behave like 2,000. */
  priorDocuments: 100,
  /** The shares of those typical documents that have an everyday word, and any other word. */
  everydayShare: 0.4,
  rareShare: 0.015,
  /** How much of rarity comes from names and descriptions. Nearly every word is in some body. */
  claimRarity: 0.6,
  /** A long request matches more by chance, so sums are divided by its total worth to this power. */
  lengthDamping: 0.6,
  /** Added to that total, so that one word alone is not magnified. */
  shortRequest: 2,
};

/** How far one mention makes a topic the request's. */
export const TOPIC_WORTH = { word: 0.7, hint: 0.3 };

export const EXAMPLES = {
  /** Two requests that open with this many of the same words are the same. The journal keeps about 30. */
  tellingWords: 20,
  everydayWeight: 0.4,
  /** From this likeness an example counts as a trigger does, and a counter-example rules out. */
  close: 0.55,
};

export const POINTS = {
  /** The score at which an entry is as likely as "nothing fits". */
  even: 50,
  /** Makes the 20 points for an intent multiply the odds by 12: enough to settle a doubt, not to make a match. */
  perLogit: 8,
  /** Scores above this are squeezed, so that strong matches still differ. */
  knee: 80,
  /** Keeps odds finite. */
  mostLogits: 300,
};

export const BONUS = {
  intent: 20,
  /** A trigger adds at least this... */
  trigger: 30,
  /** ...and alone is enough to load without comment. */
  triggerFloor: 72,
  /** For a phrase over a word, and for each further trigger. */
  furtherTrigger: 8,
  countedTriggers: 3,
  /** A trigger this long is no accident, so it beats any match on text. */
  decisiveWords: 3,
  /** A name beats a trigger. */
  named: 20,
  /** The user wrote the rule, so it outweighs what the router infers from files. */
  contextRule: 20,
  path: 12,
  favouredPlugin: 10,
};

export const SELECTION = {
  /** Entries below this rank on text hold a negligible share of the odds, and are not examined further. */
  examined: 20,
  examinedForPart: 8,
  /** The most that are shortlisted, the confidence that each needs, and what they need together. */
  shortlist: 3,
  shortlisted: 4,
  shortlistShown: 15,
  candidates: 10,
  /** The score from which a search finds a skill. */
  found: 8,
  /** The most that a question lists. */
  options: 4,
  /** The confidence from which a skill is worth offering. */
  plausible: 25,
  /** Two confidences this close are a toss-up. */
  tossUp: 18,
  /** Points within which two skills are level. */
  level: 3,
  /** Two skills this far apart are not doing the same job. It is less than a trigger adds. */
  alikeWithin: 28,
  /** A skill that scored this and did not load is listed as skipped. */
  notableScore: 40,
  /** A second skill joins within this many points of the first... */
  joinWithin: 10,
  /** ...if it would load by itself... */
  joinFrom: 62,
  /** ...and this many of its matching words, and this share of them, are its alone. */
  joinWords: 2,
  joinShare: 0.7,
  specificationSteps: 10,
  /** A skill that joins this way stays under the automatic threshold, so the user is told that it was assumed. */
  joinedConfidence: 70,
  /** The best match for one part joins from this confidence, with this lead there over the first skill. */
  partConfidence: 60,
  partLead: 16,
};

export const TOOL_RANKING = {
  /** Tools are exposed once the chance that any of them fits is this high. Most requests need none. */
  anyFits: 0.78,
  /** A tool is then relevant from this chance, or from these points however many others beat it. */
  share: 0.02,
  surePoints: 60,
  /** Enough to order all that a host would send. */
  examined: 40,
  examinedForStep: 5,
};

export const DISPATCH = {
  /** A request with no action verb is a task from this length. */
  leastWords: 5,
  /** A longer request is one step more complex. */
  mostWords: { simple: 9, medium: 29 },
  weights: { strength: 0.4, clarity: 0.25, overlap: 0.2, fit: 0.15 },
  thresholds: {
    auto_dispatch_threshold: 80,
    suggest_threshold: 60,
    show_threshold: 40,
    filter_threshold: 40,
  },
  /** From this confidence an agent is announced without its reason. */
  selfEvident: 90,
  /** The ranker's chance under which a route or agent is not worth a line in the log. */
  leastChance: 0.3,
  /** The probability from which dispatch takes a request to have an activity. */
  leastActivity: 0.2,
  domainsPerTask: 2,
  listFrom: 4,
  /** The lowest overlap score, so that other domains in a request cost a route little. */
  leastOverlap: 70,
  misfitPerLevel: 15,
  strictKeywords: 2,
  /** One word of a route's `intent` may be chance. */
  leastIntentWords: 2,
  /** How much an agent must be about a topic to be its agent: more where its name holds some other subject. */
  role: { least: 0.45, leastWithProduct: 0.65, shareOfMain: 0.7 },
  /** Each gets a button, and a chat column holds few. */
  mostSuggested: 3,
} as const;

/** The reserves shrink in proportion on a model whose window is smaller than this one. */
export const DEFAULT_BUDGET = {
  window: 200_000,
  output: 10_000,
  router: 1_000,
  conversation: 20_000,
} as const;

export const GATING = {
  /** Enough for a task's few calls; models choose worse from more. */
  mostRanked: 8,
  /** Each gets a button, and a chat column holds few. */
  mostNamedAsWithheld: 2,
  /** The router's and the workspace's tools count towards the host's limit too. */
  slotsForOwnTools: 10,
} as const;

export const CONFLICTS = {
  /** The share of two descriptions' words that both have. Sibling skills by one author stay below it. */
  duplicateOverlap: 0.8,
  /** Keeps the map linear where thousands of skills are alike. Routing itself checks every pair that it loads. */
  mostComparedPerWord: 40,
} as const;
