import { once } from 'es-toolkit';
import { getOrCreate } from '../base/collections';
import { Refusal } from '../base/errors';
import { didYouMean, oneLine, quoted } from '../base/wording';
import type { Config } from '../library/config/schema';
import { addressesOf } from '../library/names';
import type { Entry, Registry } from '../library/types';
import type { Models } from './ranking/odds';
import FITTED from './ranking/weights.json';

/** A registry with its lookups. Each is built on first use and lasts until the next scan. */
export class Catalog {
  readonly config: Config;
  /** Usable skills and commands, by name. */
  readonly skills: readonly Entry[];
  readonly agents: readonly Entry[];
  private readonly skillAddresses = once(() => byAddress(this.skills));
  private readonly agentAddresses = once(() => byAddress(this.agents));
  private readonly derived = new Map<unknown, unknown>();

  /** Benchmarks pass `models` that were fitted without the requests that they score. */
  constructor(
    readonly registry: Registry,
    readonly models: Models = FITTED,
  ) {
    this.config = registry.config;
    const usable = registry.entries.filter(({ shadowedBy }) => shadowedBy === undefined);
    this.skills = usable.filter(({ kind }) => kind !== 'agent');
    this.agents = usable.filter(({ kind }) => kind === 'agent');
  }

  skill(name: string): Entry | undefined {
    return this.skillAddresses().get(name.toLowerCase()) ?? this.shadowed(name, false);
  }

  agent(name: string): Entry | undefined {
    return this.agentAddresses().get(name.toLowerCase()) ?? this.shadowed(name, true);
  }

  /** Files of labels and transcripts may also call a skill by its folder. */
  skillLabelled(label: string): Entry | undefined {
    return this.skill(label) ?? this.skills.find(({ path }) => path.split(/[\\/]/).at(-2) === label);
  }

  /** By what a host calls it, which may be another skill's name here. */
  skillIn(host: string, name: string, among: readonly Entry[] = this.skills): Entry | undefined {
    const isCalled = (entry: Entry): boolean =>
      entry.kind !== 'agent' && (entry.hostNames[host] ?? entry.name) === name;
    return among.find(isCalled) ?? this.skillLabelled(name);
  }

  /** For a name that a user or a model typed. */
  requireSkill(name: string): Entry {
    const entry = this.skill(name.trim());
    if (entry) return entry;
    if (this.agent(name.trim()))
      throw new Refusal(`${oneLine(name)} is an agent, not a skill. To have it run, name it in a request.`);
    const known = this.skills.map((skill) => skill.name);
    throw new Refusal(`No skill is called ${quoted(oneLine(name))}.${didYouMean(name, known)}`);
  }

  /** As it would be with each entry changed in what the index does not hold, such as its examples. */
  with(change: (entry: Entry) => Entry): Catalog {
    return new Catalog({ ...this.registry, entries: this.registry.entries.map(change) }, this.models);
  }

  /** Works something out from this catalog once. The function itself is the key, so pass a named one. */
  derive<T>(compute: (catalog: Catalog) => T): T {
    return getOrCreate(this.derived, compute, () => compute(this)) as T;
  }

  /** Supplies what `derive` would work out, where another thread has done so already. */
  remember<T>(compute: (catalog: Catalog) => T, value: T): void {
    this.derived.set(compute, value);
  }

  /** A plugin's entry that lost its name to another still answers to `plugin:name`. */
  private shadowed(address: string, isAgent: boolean): Entry | undefined {
    if (!address.includes(':')) return undefined;
    return this.registry.entries.find(
      (entry) => (entry.kind === 'agent') === isAgent && addressesOf(entry).includes(address.toLowerCase()),
    );
  }
}

function byAddress(entries: readonly Entry[]): Map<string, Entry> {
  return new Map(entries.flatMap((entry) => addressesOf(entry).map((address) => [address, entry] as const)));
}
