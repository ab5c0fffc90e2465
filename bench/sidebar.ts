// How soon the sidebar's page paints and filters, in Chromium. Usage: npm run bench:sidebar -- SUITE...
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chromium, type Page } from 'playwright-core';
import { figure } from '../src/base/wording';
import { Catalog } from '../src/routing/catalog';
import { conflictMap } from '../src/routing/loading/conflicts/map';
import { Toolbox } from '../src/routing/toolbox';
import { statusOf } from '../src/state/status';
import { SessionStore } from '../src/state/store';
import { activityMessage, registryMessage } from '../src/vscode/sidebar/messages';
import { pageHtml } from '../src/vscode/sidebar/page';
import { browserPath } from '../test/support/editor/installation.js';
import { REPOSITORY } from '../test/support/editor/profile';
import { scratch } from '../test/support/scratch';
import { libraryOf } from './indexing/library';
import { buildProduct } from './process/node';
import { check, median } from './process/results';

const SKILLS = 2_000;
const RUNS = 7;
const PAINT_MS = 300;
const FILTER_MS = 50;
/** Typed a letter at a time, then cleared. */
const SEARCHES = ['test', 'pull request', 'postgres'];
/** Every request to it is answered from `dist`, so nothing listens there. */
const ORIGIN = 'http://127.0.0.1';

const { positionals: suites } = parseArgs({ allowPositionals: true });
if (suites.length === 0) {
  console.error('Usage: npm run bench:sidebar -- SUITE...   (folders that hold skills/<name>/SKILL.md)');
  process.exit(2);
}

buildProduct();
const place = scratch(libraryOf(suites, SKILLS));
const catalog = new Catalog(await place.scan());
// In the editor the scan's thread has worked these out.
const { length: conflicts } = catalog.derive(conflictMap);
catalog.registry.entries.forEach(({ size }) => size.tokens);
const store = new SessionStore(place.folders.state, [place.workspace]);
const messages = (): string =>
  JSON.stringify([
    registryMessage(catalog, catalog.registry.diagnostics, { roots: [place.workspace], home: place.home }),
    activityMessage(statusOf(catalog, store), new Toolbox([]), 10),
  ]);

const browser = await chromium.launch({ executablePath: browserPath, env: place.env });
const paints: number[] = [];
const filters: number[] = [];
try {
  for (let run = 0; run < RUNS; run++) {
    const page = await browser.newPage({ viewport: { width: 300, height: 1000 } });
    const start = performance.now();
    const sent = messages();
    paints.push(performance.now() - start + (await timeToPaint(page, sent)));
    for (const search of SEARCHES)
      for (const length of [...Array(search.length).keys(), -1])
        filters.push(await timeToFilter(page, search.slice(0, length + 1)));
    await page.close();
  }
} finally {
  await browser.close();
}

const slowFilter = filters.toSorted((a, b) => a - b)[Math.floor(0.95 * filters.length)]!;
console.log(`${figure(catalog.skills.length)} skills, ${figure(conflicts)} conflicts, ${RUNS} fresh pages`);
check(median(paints) <= PAINT_MS, `paint: median ${figure(median(paints))} ms (target ${PAINT_MS})`);
check(
  slowFilter <= FILTER_MS,
  `filter: median ${figure(median(filters))} ms, 95th percentile ${figure(slowFilter)} ms (target ${FILTER_MS})`,
);

/** From the start of navigation to the end of the first frame that shows the registry. */
async function timeToPaint(page: Page, sent: string): Promise<number> {
  await page.route(`${ORIGIN}/**`, (route) => {
    const { pathname } = new URL(route.request().url());
    return pathname === '/'
      ? route.fulfill({ contentType: 'text/html', body: pageHtml(ORIGIN, 'sidebar.js', 'sidebar.css') })
      : route.fulfill({ body: readFileSync(join(REPOSITORY, 'dist', pathname)) });
  });
  await page.addInitScript(`
    window.painted = new Promise((resolve, reject) => {
      setTimeout(reject, 30000, new Error('The registry was never painted.'));
      const look = () => (document.querySelector('.group') ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
      requestAnimationFrame(look);
    });
    window.acquireVsCodeApi = () => ({
      getState() {},
      setState() {},
      postMessage: ({ type }) => type === 'ready' && JSON.parse(${JSON.stringify(sent)}).forEach((message) => postMessage(message)),
    });`);
  await page.goto(ORIGIN);
  return page.evaluate<number>('painted');
}

/** From a keystroke to the end of the next frame. */
function timeToFilter(page: Page, search: string): Promise<number> {
  return page.getByRole('textbox', { name: 'Search the registry' }).evaluate(
    (input: HTMLInputElement, value) =>
      new Promise<number>((resolve) => {
        const start = performance.now();
        input.value = value;
        input.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true }));
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      }),
    search,
  );
}
