export function wordList(words: string): string[] {
  return words.trim().split(/\s+/);
}

/** Splits a comma-separated list whose items may be phrases. */
export function phraseList(phrases: string): string[] {
  return phrases.split(',').map((phrase) => phrase.trim().replace(/\s+/g, ' '));
}

/** Grammar and courtesy, in English and Dutch: these say nothing about a request's subject. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  wordList(`
    a about above after again all already also always am an and any anything are aren as at be because been
    before being below between both but by can cannot could couldn d did didn do does doesn doing don down
    during e each eg either else etc even ever every few for from further g had has hasn have haven having he
    hello her here hers hey hi him his how however i ie if in into is isn it its itself just let ll m may maybe
    me might mine more most much must my myself no nor not now of off ok okay on once only onto or other
    others our ours out over own per please quite rather re really s same shall she should shouldn so some
    someone something still such t than thank thanks that the their theirs them then there these they this
    those though through to too under until up upon us ve very via vs was wasn we were what whatever when where
    whether which while who whom whose why will with within without won would wouldn yes yet you your yours
    aan alle alsjeblieft als bij dan dat de deze die dit een en er graag heb hebben heeft het hier hoe hun ik
    je jij jouw kan kun kunnen maar met mij mijn moet naar niet nog om ons onze ook te tot uit van voor waar
    waarom wat wel welke wij wil wordt zijn zo
  `),
);

/**
 * Words that turn up in requests of every kind. A library of five skills cannot show that they are common,
 * so the ranker starts from knowing it.
 */
export const EVERYDAY_WORDS: readonly string[] = wordList(`
  able actually add additional advice advise another answer app application apply appreciate approach around
  ask assist assistance available back bad based basic best better big build call case certain change check
  choose code come common complete consider correct could create curious current day define describe detail
  different done easily easy end ensure everything example exist explain explore feel figure file find first
  fix follow full function general generate get give given go good great guide handle happen help helpful
  high hope idea implement important include information input instead interested item keep kind kindly know
  large last latest less like line list little long look lot love low main make many mean method multiple
  name need never new next nice nothing number obtain offer old one open option output part particular
  people perhaps place point popular possible pretty probably problem process program project provide put
  question quick read ready real recent recommend regarding related relevant request require result return
  right run say second see seem set several show simple single skill small sorry specific start step stuff
  suggest suitable support sure system take task tell text thing think three time tips today tool top try
  turn two type understand unsure update use user value variety various want way week well whole wish wonder
  word work write wrong year
`);

/** Short forms that developers type, with the words that authors write. */
export const ABBREVIATIONS: ReadonlyMap<string, string[]> = new Map(
  phraseList(`
    a11y accessibility, config configuration, configs configuration, db database, dep dependency,
    deps dependency, doc documentation, docs documentation, env environment, i18n internationalization,
    infra infrastructure, js javascript, k8s kubernetes, ml machine learning, mongo mongodb, perf performance,
    postgresql postgres, pr pull request, prs pull request, prod production, py python, repo repository,
    repos repository, ts typescript, vuln vulnerability, vulns vulnerability
  `).map((line) => {
    const [short = '', ...long] = wordList(line);
    return [short, long];
  }),
);

/** In a description, these say nothing of what a skill is for. */
export const VAGUE_WORDS = wordList(`
  helper helpful utility various general stuff misc useful things assistant tasks best practices skill`);
