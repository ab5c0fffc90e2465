import { stringify } from 'yaml';
import { Catalog } from '../../../src/routing/catalog';
import { selectSkills } from '../../../src/routing/selection/skills';
import { type Files, scan, skill } from '../../support/scratch';
import { readingOf } from '../../support/reading';

export type Skills = Record<string, string | [string, object]>;

export const TEAM: Skills = {
  'pr-review': 'Reviews a pull request for bugs and risky changes.',
  'ui-design': 'Designs and redesigns buttons, forms and page layouts.',
  release: 'Deploys a new version to production and writes its changelog.',
  'sql-tuning': 'Speeds up slow SQL queries with indexes and query plans.',
  'unit-testing': 'Writes unit tests and raises coverage.',
};

export async function library(skills: Skills, config: object = {}, more: Files = {}) {
  const files = Object.entries(skills).map(([name, given]) => {
    const [description, frontMatter] = typeof given === 'string' ? [given, {}] : given;
    return [`skills/${name}/SKILL.md`, skill(name, description, { frontMatter })];
  });
  return over(
    new Catalog(
      await scan({ ...Object.fromEntries(files), '.context-router.yml': stringify(config), ...more }),
    ),
  );
}

export function over(catalog: Catalog) {
  const select = (text: string, files: string[] = []) => {
    const selection = selectSkills(catalog, readingOf(text, files, catalog));
    const action = selection.options.length > 0 ? 'ask' : selection.picks.length > 0 ? 'load' : 'none';
    return { ...selection, action, named: selection.named.map(({ name }) => name) };
  };
  const loads = (text: string, files?: string[]) => select(text, files).picks.map(({ name }) => name);
  return { catalog, select, loads };
}
