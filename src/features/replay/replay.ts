import { uniq } from 'es-toolkit';
import { compareText } from '../../base/collections';
import { LIMITS } from '../../base/limits';
import { hookLimitsOf } from '../../delivery/hooks/limits';
import type { Entry } from '../../library/types';
import type { Catalog } from '../../routing/catalog';
import { NEW_CONVERSATION } from '../../state/conversation';
import { isTeachable } from '../../state/misses';
import { TokenBalance } from '../../state/tokenBalance';
import type { Router } from '../../workspace/router';
import type { ReplayHost } from './format';
import { type PastPrompt, promptsIn, type Transcript } from './read';
import type { ReplayFigures } from './report';

/** A request for which the user or the model invoked skills. */
export interface Sample {
  request: string;
  invoked: string[];
  /** What the router would have done with the one that it did best on. */
  fate: 'loaded' | 'shortlisted' | 'missed';
}

/** Plays transcripts through the router as a hook would have, and counts. It stores nothing. */
export class Replay {
  private readonly seen = new Set<string>();
  private readonly balance = new TokenBalance();
  private readonly loads = new Map<string, number>();
  private readonly installed = new Set<string>();
  private readonly used = new Set<string>();
  private readonly hosts: Record<string, number> = {};
  private readonly counts = {
    prompts: 0,
    conversations: 0,
    loading: 0,
    loads: 0,
    shortlisting: 0,
    uninvokedLoads: 0,
    tornLines: 0,
  };
  private readonly agreement = { loaded: 0, shortlisted: 0, missed: 0 };

  async play(transcript: Transcript, catalog: Catalog, router: Pick<Router, 'rehearse'>): Promise<Sample[]> {
    const { counts } = this;
    const { adapter, path } = transcript;
    const limits = hookLimitsOf({ ...catalog.config.routing, hooks: 'load' });
    const samples: Sample[] = [];
    const promptsBefore = counts.prompts;
    let [conversation, context, task] = [NEW_CONVERSATION, path, ''];
    for (const { name } of catalog.skills) this.installed.add(name);

    for await (const prompt of promptsIn(transcript, () => counts.tornLines++)) {
      const { text, invoked } = readPrompt(prompt, catalog, adapter);
      for (const name of invoked) this.used.add(name);
      if (prompt.followsCompaction) context = prompt.id;
      if (text === '' || this.seen.has(prompt.id)) continue;
      this.seen.add(prompt.id);

      const played = await router.rehearse({ request: { text, files: [] }, ...limits }, conversation);
      const { decision } = played;
      const loaded = decision.skills
        .filter(({ cause }) => cause !== 'always-on' && cause !== 'kept')
        .map(({ name }) => name);
      conversation = played.conversation;
      if (!decision.signals.followUp || task === '') task = text;

      const held = this.balance
        .add(context, catalog, decision, adapter.mostListingTokens)
        .map(({ name }) => name);
      this.hosts[adapter.title] = (this.hosts[adapter.title] ?? 0) + 1;
      for (const name of held) this.used.add(name);
      for (const name of loaded) this.loads.set(name, (this.loads.get(name) ?? 0) + 1);
      counts.prompts++;
      counts.loads += loaded.length;
      if (loaded.length > 0) counts.loading++;
      else if (decision.shortlist.length > 0) counts.shortlisting++;

      // A skill that only the user may call is no business of routing.
      const routable = invoked.filter((name) => !catalog.requireSkill(name).manualOnly);
      if (routable.length === 0) {
        counts.uninvokedLoads += Number(loaded.length > 0);
        continue;
      }
      const isAmong = (names: readonly string[]): boolean => routable.some((name) => names.includes(name));
      const fate = isAmong(held) ? 'loaded' : isAmong(decision.shortlist) ? 'shortlisted' : 'missed';
      this.agreement[fate]++;
      const request = prompt.command === undefined ? task : text;
      if (isTeachable(request)) samples.push({ request, invoked: routable, fate });
    }
    if (counts.prompts > promptsBefore) counts.conversations++;
    return samples;
  }

  figures(): ReplayFigures {
    const skills = [...this.loads].map(([name, prompts]) => ({ name, prompts }));
    return {
      ...this.counts,
      hosts: this.hosts,
      skills: skills.sort((a, b) => b.prompts - a.prompts || compareText(a.name, b.name)),
      tokens: this.balance.result(),
      agreement: this.agreement,
      installed: this.installed.size,
      neverUsed: [...this.installed].filter((name) => !this.used.has(name)).sort(),
    };
  }
}

/** The words to route, and the installed skills that were invoked. A call by name would give the answer away. */
function readPrompt(
  { text, command, invoked }: PastPrompt,
  catalog: Catalog,
  adapter: ReplayHost,
): { text: string; invoked: string[] } {
  const skillCalled = (name: string): Entry | undefined => catalog.skillIn(adapter.name, name);
  if (command !== undefined && !skillCalled(command)) return { text: '', invoked: [] };
  const names = [...(command === undefined ? [] : [command]), ...invoked.map(({ name }) => name)];
  const start = text.slice(0, LIMITS.requestCharacters);
  const own = names.reduce((words, name) => words.replaceAll(`$${name}`, ''), start);
  return { text: own.trim(), invoked: uniq(names.flatMap((name) => skillCalled(name)?.name ?? [])) };
}
