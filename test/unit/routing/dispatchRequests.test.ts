import assert from 'node:assert/strict';
import { Catalog } from '../../../src/routing/catalog';
import { dispatchRequest } from '../../../src/routing/dispatch/dispatch';
import { Toolbox } from '../../../src/routing/toolbox';
import { CREW } from '../../support/agents';
import { scan } from '../../support/scratch';
import { readingOf } from '../../support/reading';

let catalog: Catalog;
const dispatchOf = (text: string) =>
  dispatchRequest(catalog, readingOf(text, [], catalog), { toolbox: new Toolbox([]) }).dispatch;

const TASKS: [request: string, complexity: string, agent: string][] = [
  ['Fix deze error in login.ts', 'simple', 'magpie'],
  ['Fix this error in login.ts', 'simple', 'magpie'],
  ['Optimaliseer deze SQL query die te langzaam is', 'medium', 'otter'],
  ['Optimize this SQL query that is too slow', 'medium', 'otter'],
  ['Maak een login systeem met registratie', 'high', 'badger'],
  ['Create a login system with registration', 'high', 'badger'],
  ['Bouw een dashboard met gebruikers, data visualisatie en export', 'complex', 'orchestrator'],
  ['Build a dashboard with users, data visualization and export', 'complex', 'orchestrator'],
  ['the app crashes on startup with a TypeError', 'simple', 'magpie'],
  ['write unit tests for the API', 'medium', 'stoat'],
  ['don’t deploy, just update the changelog', 'simple', 'wren'],
  ['ask wren to tidy this paragraph', 'simple', 'wren'],
  ['@heron have a look', 'simple', 'heron'],
];

const NOT_FOR_AN_AGENT = [
  'Wat is een API?',
  'What is an API?',
  'Hoe werkt een SQL index in Postgres eigenlijk?',
  'how does OAuth work with a single page app?',
  'explain the database schema to me',
  'hello',
  'thanks, that was really very helpful indeed',
  '',
  'css',
  'fix my bike',
  'book a table for two on Friday',
  'plan a trip to Lisbon for next spring',
  'write a poem about an otter and a heron',
  'Maak een boodschappenlijst voor het weekend',
  'remove every animal except the cat',
  'find the author of this novel',
  'make a list of people with access to the building',
  'rename the wren agent',
  'rebase my branch onto main',
  'don’t use the magpie agent',
];

describe('dispatch over agents whose names the routes do not know', () => {
  before(async () => (catalog = new Catalog(await scan(CREW))));

  for (const [request, complexity, agent] of TASKS) {
    it(`gives “${request}” to ${agent}`, () => {
      const dispatch = dispatchOf(request);
      assert.deepEqual([dispatch.complexity, dispatch.agent], [complexity, agent], JSON.stringify(dispatch));
      assert.equal(dispatch.orchestrate, complexity === 'complex');
    });
  }

  for (const request of NOT_FOR_AN_AGENT) {
    it(`neither dispatches nor offers for “${request}”`, () => {
      const dispatch = dispatchOf(request);
      assert.deepEqual([dispatch.agent, dispatch.suggested], [null, []], JSON.stringify(dispatch));
    });
  }

  for (const request of ['review this PR for bugs', 'add error handling to the parser']) {
    it(`only offers the debugger for “${request}”, whose verb asks for other work`, () => {
      const { agent, suggested } = dispatchOf(request);
      assert.deepEqual([agent, suggested], [null, ['magpie']]);
    });
  }

  it('offers an agent for work that no route knows', () => {
    const { agent, suggested } = dispatchOf('translate the locale files into German');
    assert.equal(agent ?? suggested[0], 'lynx');
  });

  it('offers the agents of a request’s other domains', () => {
    assert.deepEqual(dispatchOf('Maak een login systeem met registratie').suggested, ['heron', 'otter']);
  });
});
