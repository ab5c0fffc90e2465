/** Wraps text so that neither it nor an attribute can close the wrapper. */
export function tagged(tag: string, attributes: Record<string, string>, text: string): string {
  const escape = (value: string): string =>
    value.replace(/["<>\n]/g, (character) => `&#${character.charCodeAt(0)};`);
  const opening = Object.entries(attributes).map(([key, value]) => ` ${key}="${escape(value)}"`);
  return `<${tag}${opening.join('')}>\n${text.replace(new RegExp(`</(?=${tag}\\s*>)`, 'gi'), '<\\/')}\n</${tag}>`;
}
