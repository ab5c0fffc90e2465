import { stringify } from 'yaml';
import { Catalog } from '../../../src/routing/catalog';
import { type DispatchContext, dispatchRequest } from '../../../src/routing/dispatch/dispatch';
import { Toolbox } from '../../../src/routing/toolbox';
import { type Files, scan, skill } from '../../support/scratch';
import { readingOf } from '../../support/reading';

export async function dispatcher(files: Files, dispatch?: object) {
  const catalog = new Catalog(
    await scan({ ...files, ...(dispatch && { '.context-router.yml': stringify({ dispatch }) }) }),
  );
  return (text: string, { files = [], ...context }: Partial<DispatchContext> & { files?: string[] } = {}) => {
    const result = dispatchRequest(catalog, readingOf(text, files, catalog), {
      toolbox: new Toolbox([]),
      ...context,
    });
    return { ...result, ...result.dispatch, skills: result.skills.map(({ name }) => name) };
  };
}

export const skillFile = (name: string, description: string): Files => ({
  [`skills/${name}/SKILL.md`]: skill(name, description),
});
export const COMPLEX = 'Build a dashboard with users, charts and export';
export const SLOW_QUERY = 'optimise this slow SQL query';
