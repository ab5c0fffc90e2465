import type { Entry } from './types';

/** Every way to address an entry, in lower case. A plugin's entry also answers to `plugin:name`. */
export function addressesOf({ name, owner, scope, shadowedBy }: Entry): string[] {
  if (scope !== 'plugin') return shadowedBy === undefined ? [name.toLowerCase()] : [];
  return (name.startsWith(`${owner}:`) ? [name] : [name, `${owner}:${name}`]).map((address) =>
    address.toLowerCase(),
  );
}

/** An entry's name without the plugin that a clash put before it. */
export function bareName({ name, owner }: Entry): string {
  return name.startsWith(`${owner}:`) ? name.slice(`${owner}:`.length) : name;
}

export function sourceOf({ scope, owner }: Entry): string {
  return owner === undefined ? scope : `${scope}:${owner}`;
}

/** Hosts write a plugin as `name@marketplace`. */
export function pluginName(written: string): string {
  return written.toLowerCase().replace(/(?<=.)@.*/, '');
}
