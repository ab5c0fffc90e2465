import { Gatherer, type HostRequest } from '../../src/workspace/gather';
import { Router } from '../../src/workspace/router';
import { SLASH_COMMANDS } from '../../src/features/inspect/slashCommands';
import { toPlainText } from '../../src/base/render';
import { Catalog } from '../../src/routing/catalog';
import type { Decision } from '../../src/routing/decision';
import { statusOf } from '../../src/state/status';
import { SessionStore } from '../../src/state/store';
import { countAllTokens } from '../../src/language/tokens';
import { type Files, scratch, skill } from './scratch';
import { scanReport } from '../../src/features/doctor/report';

type Options = Omit<HostRequest, 'request'> & { files?: string[]; conversation?: string };

/** The real core over a scratch workspace, on words alone. `defaults` hold for every request. */
export async function routerOver(files: Files, defaults: Options = {}) {
  const place = scratch(files);
  let catalog = new Catalog(await place.scan());
  const store = new SessionStore(place.folders.state, [place.workspace]);
  const gatherer = new Gatherer({ compare: async () => ({ state: 'not-installed' }) }, countAllTokens);
  const router = new Router(async () => catalog, gatherer, store);
  const rebuild = async () => (catalog = new Catalog(await place.scan()));
  const begin = (text: string, options: Options = {}) => {
    const { files = [], conversation = 'one', ...query } = { ...defaults, ...options };
    return router.begin({ request: { text, files }, ...query }, 'chat', conversation);
  };
  const status = (conversation = 'one') => statusOf(catalog, store, conversation, defaults.window);
  const report = async (typed: string, conversation?: string) => {
    const [, name, argument] = /^\/(\w+) ?(.*)$/s.exec(typed);
    const toolbox = () => gatherer.toolboxOf(defaults.tools ?? []);
    return SLASH_COMMANDS[name].run(
      { status: status(conversation), store, toolbox, rebuild: async () => scanReport(await rebuild()) },
      argument,
    );
  };
  return {
    place,
    store,
    router,
    begin,
    status,
    rebuild,
    report,
    /** A whole turn. */
    route: async (text: string, options?: Options) => (await begin(text, options)).end('answered').decision,
    command: async (typed: string, conversation?: string) => toPlainText(await report(typed, conversation)),
  };
}

export function loadedIn({ skills }: Pick<Decision, 'skills'>) {
  return skills.map(({ name }) => name);
}

/** A skill that loads on the word given, or on its name. `words` makes it about that many tokens long. */
export function triggered(
  name: string,
  { on = name, words = 0, description = `Handles ${on}.`, ...frontMatter }: Record<string, unknown> = {},
) {
  const part = (at: number) => `## Part ${at}\n\n${'lorem '.repeat(500)}`;
  const body = [`Text of ${name}.`, ...Array.from({ length: Number(words) / 500 }, (_, at) => part(at))].join(
    '\n\n',
  );
  return {
    [`skills/${name}/SKILL.md`]: skill(name, String(description), {
      frontMatter: { triggers: [on], ...frontMatter },
      body,
    }),
  };
}

export function mcpTool(name: string, description = 'A tool.') {
  return { name, description, isMcp: true };
}
