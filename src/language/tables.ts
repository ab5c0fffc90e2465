// These are larger than all the code. The build loads them on first use, so read them only inside a function.
export { rules as secretRules } from '@secretlint/secretlint-rule-preset-recommend';
export { default as entries } from './lexicon/fitted/entries.json';
export { default as requestMeaning } from './lexicon/fitted/requestMeaning.json';
export { default as requestWords } from './lexicon/fitted/requestWords.json';
