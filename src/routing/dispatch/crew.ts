import { technologiesIn, withFoundations } from '../../language/lexicon/technologies';
import { type Topic, TOPICS } from '../../language/lexicon/topics';
import { PhraseSet } from '../../language/phrases';
import { phraseOf } from '../../language/words';
import { bareName } from '../../library/names';
import type { Entry } from '../../library/types';
import { abilitiesOf } from '../abilities';
import type { Catalog } from '../catalog';
import { declarationsIn } from '../ranking/declared';
import { agentCorpus, type RankedEntry, rankEntries } from '../ranking/entries';
import { preferencesFor } from '../ranking/preferences';
import type { Reading } from '../request/reading';
import { DISPATCH } from '../tuning';

/** The installed agents, as one request sees them. */
export class Crew {
  /** The best match for the request first. */
  readonly ranked: RankedEntry[];
  private readonly ruledOut: readonly Entry[];

  constructor(
    private readonly catalog: Catalog,
    private readonly reading: Reading,
    similarities?: Float32Array,
  ) {
    const hasAgents = catalog.agents.length > 0;
    this.ruledOut = hasAgents ? ruledOutBy(catalog, reading) : [];
    this.ranked = (hasAgents ? rankEntries(catalog, 'agents', reading, { similarities }) : []).filter(
      ({ item }) => this.isAvailable(item) && this.knowsStack(item),
    );
  }

  isAvailable(agent: Entry): boolean {
    return !this.ruledOut.includes(agent);
  }

  isAble(agent: Entry): boolean {
    return !this.reading.needsEdits || abilitiesOf(agent).has('edit');
  }

  /** The agent that the request hands its work to by name. "Rename the tester agent" only mentions one. */
  addressed(): Entry | undefined {
    const names = this.catalog.derive(agentNames);
    const [hit] = this.reading.addressees
      .flatMap((stems) => names.find(stems).filter((each) => each.stems[0] === stems[0]))
      .filter(({ value }) => value.userInvocable)
      .sort((a, b) => b.length - a.length);
    return hit?.value;
  }

  /** The agent for the first of these topics that any is for. */
  agentFor(topics: readonly Topic[]): Entry | undefined {
    const { placeInRule, priorityOf } = preferencesFor(this.catalog, this.reading.files);
    const pointsOf = (agent: Entry): number =>
      this.ranked.find(({ item }) => item === agent)?.points ?? -Infinity;
    const candidates = this.catalog.agents.filter((agent) => !agent.manualOnly && this.isAvailable(agent));
    for (const topic of topics) {
      const [best] = candidates
        .filter((agent) => isFor(agent, topic) && this.knowsStack(agent))
        .sort(
          (a, b) =>
            Number(this.isAble(b)) - Number(this.isAble(a)) ||
            placeInRule(a) - placeInRule(b) ||
            priorityOf(a) - priorityOf(b) ||
            Number(mainTopicOf(b) === topic) - Number(mainTopicOf(a) === topic) ||
            pointsOf(b) - pointsOf(a) ||
            b.purpose.topics[topic]! - a.purpose.topics[topic]!,
        );
      if (best) return best;
    }
    return undefined;
  }

  /** `rust-debugger` is only for work in Rust. */
  private knowsStack(agent: Entry): boolean {
    const { names, fileTechnologies, earlier } = this.reading;
    const inPlay = withFoundations([...names, ...fileTechnologies, ...earlier.names.map(([name]) => name)]);
    const own = technologiesIn(phraseOf(bareName(agent)));
    const used = [...inPlay, ...this.catalog.registry.stack.technologies];
    return own.length === 0 || own.some((name) => used.includes(name));
  }
}

/** A narrower topic wins over the one that its activity implies, as `e2e-tester` is first of all for end-to-end tests. */
function mainTopicOf({ purpose: { topics } }: Entry): Topic | undefined {
  const [first, ...others] = Object.keys(topics) as Topic[];
  return others.find((topic) => topics[topic]! >= 0.9 && !TOPICS[topic].activity) ?? first;
}

/** The topic must be one of the agent's main ones. The bar is higher for a name such as `landscape-architect`. */
function isFor({ purpose: { topics, productNameStems, activities } }: Entry, topic: Topic): boolean {
  const hasOwnSubject =
    productNameStems.length > 0 ||
    (Object.keys(activities)[0] === 'other' && TOPICS[topic].domain !== undefined);
  const strength = topics[topic] ?? 0;
  const { least, leastWithProduct, shareOfMain } = DISPATCH.role;
  const strongest = Math.max(...Object.values(topics));
  return strength >= Math.max(hasOwnSubject ? leastWithProduct : least, shareOfMain * strongest);
}

function ruledOutBy(catalog: Catalog, reading: Reading): readonly Entry[] {
  if (reading.refusesAgents) return catalog.agents;
  const corpus = catalog.derive(agentCorpus);
  return [
    ...[...declarationsIn(corpus, reading).vetoes.keys()].map((at) => corpus.items[at]!),
    ...reading.ruledOut.flatMap((span) => catalog.derive(agentNames).valuesIn(span)),
  ];
}

function agentNames({ agents }: Catalog): PhraseSet<Entry> {
  return new PhraseSet(agents.map((agent) => [agent, [bareName(agent)]]));
}
