import picomatch from 'picomatch';
import { quietly } from './errors';

export function isGlob(name: string): boolean {
  return /[*?]/.test(name);
}

/** Matches a name against a pattern in which `*` and `?` are the only special characters. */
export function nameMatcher(pattern: string): (name: string) => boolean {
  const literal = pattern.replace(/[^\w*?-]/g, '\\$&');
  return matcherOf(literal, { bash: true });
}

/** Matches a path from the workspace root. A pattern with no slash matches in any folder. */
export function pathMatcher(pattern: string): (path: string) => boolean {
  const glob = pattern.replaceAll('\\', '/').replace(/^\.\//, '');
  return matcherOf(glob, { basename: !glob.includes('/') });
}

/** The library throws for a pattern that is empty or far too long. Such a pattern matches nothing. */
function matcherOf(glob: string, options: picomatch.PicomatchOptions): (text: string) => boolean {
  const matches = quietly(() => picomatch(glob, { nocase: true, dot: true, ...options }));
  return (text) => matches?.(text) ?? false;
}
