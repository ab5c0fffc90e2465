import { Refusal } from '../../base/errors';
import { gatingSentence } from '../../features/inspect/inventory';
import type { Entry } from '../../library/types';
import { loadByHand, resetByHand, unloadByHand } from '../../workspace/actions';
import { type Configs, grantTool, revokeTool } from '../../workspace/configChanges';
import type { Core } from '../core';
import { entryOption, type Option, pickOne } from './dialogs';

type Session = Pick<Core, 'store' | 'status'>;

// Each returns what happened, or nothing if the user backs out.

export async function load({ store, status }: Session, name?: string): Promise<string | undefined> {
  const chosen = name ?? (await pickSkillToLoad(status));
  return chosen && loadByHand(store, await status(), chosen);
}

export async function unload({ store, status }: Session, name?: string): Promise<string | undefined> {
  const chosen = name ?? (await pickSkillToUnload(status));
  return chosen && unloadByHand(store, await status(), chosen);
}

export async function reset({ store, status }: Session): Promise<string> {
  return resetByHand(store, await status());
}

export async function assignTool(
  core: Pick<Core, 'status'>,
  configs: Configs,
  tool: string,
  name?: string,
): Promise<string | undefined> {
  const status = await core.status();
  const { catalog } = status;
  if (catalog.skills.length === 0) throw new Refusal('There is no skill to assign the tool to.');
  const options = (): Option<Entry>[] => catalog.skills.map((entry) => entryOption(entry, status));
  const skill = name
    ? catalog.requireSkill(name)
    : await pickOne(`Assign ${tool} to which skill?`, options());
  if (!skill) return undefined;
  await grantTool(configs, skill, tool);
  return `${tool} is now exposed whenever ${skill.name} is loaded.`;
}

/** `pattern` is the assignment as the config has it. */
export async function unassignTool(
  { status }: Pick<Core, 'status'>,
  configs: Configs,
  pattern: string,
  name: string,
): Promise<string> {
  const { catalog } = await status();
  await revokeTool(
    configs,
    catalog.skill(name) ?? catalog.agent(name) ?? catalog.requireSkill(name),
    pattern,
  );
  const gating = gatingSentence((await status()).catalog);
  return `${pattern} is no longer assigned to ${name}.${gating === gatingSentence(catalog) ? '' : ` That was the last assignment. ${gating}`}`;
}

async function pickSkillToLoad(statusNow: Core['status']): Promise<string | undefined> {
  const status = await statusNow();
  const offered = status.catalog.skills.filter(({ userInvocable }) => userInvocable);
  if (offered.length === 0)
    throw new Refusal('There is no skill to load. Run New Skill or Add Starter Skills first.');
  const options = offered.map((entry) => entryOption(entry, status));
  return (await pickOne('Load a skill', options))?.name;
}

async function pickSkillToUnload(statusNow: Core['status']): Promise<string | undefined> {
  const status = await statusNow();
  const { catalog, loaded, pins } = status;
  const present = loaded
    .filter(({ cause }) => cause !== 'always-on')
    .map(({ name }) => ({ ...entryOption(catalog.requireSkill(name), status), value: name }));
  const missing = pins
    .filter(({ name }) => !loaded.some((skill) => skill.name === name))
    .map(({ name }) => ({
      value: name,
      label: name,
      description: `pinned, but ${catalog.skill(name) ? 'in conflict with another pin' : 'no longer installed'}`,
    }));
  if (present.length + missing.length === 0) throw new Refusal('No skill is loaded that can be unloaded.');
  return pickOne('Unload a skill', [...present, ...missing]);
}
