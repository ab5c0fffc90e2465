import { phraseOf } from '../../language/words';

const ARTICLE = '(?:the |my |our |de |mijn )?';
/** To mention a skill, as in "I have just run x", is not to ask for it. */
const CUE = String.raw`(?<!\b(?:i|we) )\b(?:use|using|run|load|invoke|apply|follow|activate|with|via|gebruik) ${ARTICLE}|^`;
const NAME = String.raw`[\x60'"“]?([/$]?)(\w+(?:[-:.]\w+)*)[\x60'"”]?( (?:skill|command|agent)s?\b)?`;
const AND = String.raw`(?:,? (?:and|en|&)|,) ${ARTICLE}`;
/** A cue, and the list of names that follows it. */
const INVOCATION = new RegExp(`(?:${CUE})(?=(${NAME}(?:${AND}${NAME}){0,8}))`, 'g');
const LIST_JOINT = new RegExp(AND);
const LIST_ITEM = new RegExp(NAME);

const WORDS = String.raw`[\w-]+(?: [\w-]+){0,3}`;
/** "With data" is ordinary speech, even where an agent is called `data`. */
const ADDRESS = new RegExp(
  [
    String.raw`\b(?:ask|let|vraag|laat) ${ARTICLE}(?=(${WORDS}))`,
    String.raw`\b(?:use|have|with|via|run|gebruik|met) ${ARTICLE}(?=(${WORDS}? agent\b|\w+(?:-\w+)+))`,
    String.raw`(?<!\S)@([\w-]+)(?![\w./-]*[./]\w)`,
    String.raw`^([\w-]+):`,
  ].join('|'),
  'g',
);

/** The names that a request asks for. One ordinary word counts only as `/name` or "the name skill". */
export function namesAskedFor(text: string): string[] {
  return [...text.toLowerCase().matchAll(INVOCATION)].flatMap(([, list = '']) => {
    const items = list.split(LIST_JOINT).map((item) => LIST_ITEM.exec(item) ?? []);
    const end = items.findIndex(([, sigil, name = '', noun]) => !sigil && !noun && !/[-:_]/.test(name));
    return items.slice(0, end < 0 ? undefined : end).map(([, , name = '']) => name);
  });
}

/** The stems that follow each cue with which a request hands its work to someone, such as "ask". */
export function addresseesIn(text: string): string[][] {
  return [...text.toLowerCase().matchAll(ADDRESS)].map((groups) => phraseOf(groups.slice(1).join('')));
}
