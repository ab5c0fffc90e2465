import { compareText } from '../../base/collections';
import { Refusal } from '../../base/errors';
import { LIMITS } from '../../base/limits';
import { didYouMean, figure, oneLine, quoted } from '../../base/wording';
import type { Entry } from '../../library/types';
import type { Catalog } from '../catalog';
import type { Decision } from '../decision';
import type { MeasuredTool, Toolbox } from '../toolbox';
import { claimOf, tokensOf, toLoaded } from './claims';
import { conflictBetween } from './conflicts/between';
import { type Exposure, Gate, MOST_GATED_TOOLS } from './gating/gate';

// What the model asks for mid-task passes the same checks as routing. It never pushes out what is loaded,
// since the model has read that already. Each function returns a new Decision or throws a Refusal.

/** A turn as it stands. */
export interface Standing {
  catalog: Catalog;
  toolbox: Toolbox;
  decision: Decision;
}

export function addSkill(turn: Standing, name: string, level: number): Decision {
  const { catalog, decision } = turn;
  const entry = catalog.requireSkill(name);
  const present = decision.skills.find((skill) => skill.name === entry.name);
  if (present && present.level >= level) return decision;
  if (!present) checkAdmissible(catalog, decision, entry);

  const asked = toLoaded(claimOf(entry, 'model', 'the model asked for it', level));
  const skill = present ? { ...present, level, tokens: asked.tokens } : asked;
  const added = skill.tokens - (present?.tokens ?? 0);
  const { used, available } = decision.budget;
  if (used + added > available) {
    const core = present || level === 1 ? '' : ` Level 1 needs ${figure(entry.size.coreTokens)}.`;
    throw new Refusal(
      `${entry.name} needs ${figure(added)} tokens, and ${figure(available - used)} are left.${core}`,
    );
  }
  const amended: Decision = {
    ...decision,
    action: 'load',
    skills: present
      ? decision.skills.map((other) => (other === present ? skill : other))
      : [...decision.skills, skill],
    skipped: decision.skipped.filter((skip) => skip.name !== entry.name),
    budget: { ...decision.budget, used: used + added },
  };
  const gate = gateOf(turn);
  const assigned = entry.tools.flatMap((pattern) => gate.resolver.resolve(pattern));
  return assigned
    .filter((tool) => gate.isAllowedForAgent(tool))
    .reduce((grown, tool) => expose(grown, { ...tool, reason: `assigned to ${entry.name}` }), amended);
}

/** For skills that a host has no room for in full. At level 0 a skill is only named. */
export function withLevels({ catalog, decision }: Standing, levels: Record<string, number>): Decision {
  const budget = { ...decision.budget, steps: [...decision.budget.steps] };
  const skills = decision.skills.map((skill) => {
    if (!Object.hasOwn(levels, skill.name)) return skill;
    const level = Math.min(skill.level, levels[skill.name]!);
    const tokens = tokensOf({ entry: catalog.requireSkill(skill.name), level });
    budget.used -= skill.tokens - tokens;
    budget.steps.push({ name: skill.name, step: 'reduced', saved: skill.tokens - tokens });
    return { ...skill, level, tokens };
  });
  return { ...decision, skills, budget };
}

/** Ranked gating grants the tool. Strict gating loads the skill that owns it, or leaves it to the user. */
export function addTool(turn: Standing, tool: MeasuredTool): Decision {
  const { decision } = turn;
  if (decision.tools.includes(tool.name)) return decision;
  const gate = gateOf(turn);
  if (!gate.isAllowedForAgent(tool))
    throw new Refusal(`The agent ${decision.dispatch.agent} may not use ${tool.name}.`);
  const isGranted = decision.gating.mode === 'ranked' && tool.isMcp;
  const owned = isGranted ? decision : withOwnerOf(turn, tool);
  const amended = expose(owned, { ...tool, reason: 'the model asked for it' });
  if (amended.tools.includes(tool.name)) return amended;
  throw new Refusal(`${tool.name} fits neither the budget nor the limit of ${LIMITS.toolsPerRequest} tools.`);
}

/** Takes the skills and tools of a plan's step into the decision that led to the plan. */
export function addStep(decision: Decision, own: Decision, step: string): Decision {
  const { skills, tools, gating, budget } = decision;
  const added = own.skills
    .filter(({ name }) => !skills.some((skill) => skill.name === name))
    .map((skill) => ({ ...skill, cause: 'step' as const, reason: `${step}: ${skill.reason}` }));
  const opened = own.tools.filter((name) => !tools.includes(name));
  return {
    ...decision,
    action: added.length > 0 ? 'load' : decision.action,
    skills: [...skills, ...added],
    skipped: decision.skipped.filter(({ name }) => !added.some((skill) => skill.name === name)),
    tools: [...tools, ...opened],
    gating: { ...gating, reasons: [...gating.reasons, ...opened.map(() => step)] },
    budget: {
      ...(own.budget.used > budget.used ? own.budget : budget),
      steps: [...budget.steps, ...own.budget.steps],
    },
  };
}

/** Names a tool that the model wanted and did not get, where assigning it would help. */
export function addWithheld(turn: Standing, name: string): Decision {
  const { toolbox, decision } = turn;
  const { gating } = decision;
  const tool = toolbox.get(name);
  if (!tool?.isMcp || gating.withheld.includes(name)) return decision;
  if (!gateOf(turn).isAllowedForAgent(tool)) return decision;
  return { ...decision, gating: { ...gating, withheld: [name, ...gating.withheld] } };
}

/** The one live tool that a model means by a name. */
export function requireTool(turn: Standing, name: string): MeasuredTool {
  const { toolbox } = turn;
  const [only, ...others] = gateOf(turn).resolver.resolve(name);
  const tool = toolbox.get(name) ?? (others.length === 0 ? only : undefined);
  if (tool) return tool;
  const known = toolbox.tools.filter(({ isMcp }) => isMcp).map((other) => other.name);
  throw new Refusal(`No one tool is called ${quoted(oneLine(name))}.${didYouMean(name, known)}`);
}

function withOwnerOf(turn: Standing, tool: MeasuredTool): Decision {
  const { catalog } = turn;
  const { resolver } = gateOf(turn);
  const owners = catalog.skills.filter(({ tools }) =>
    tools.some((pattern) => resolver.resolve(pattern).includes(tool)),
  );
  let refusal = new Refusal(`${tool.name} is assigned to no skill. Only the user can assign it.`);
  for (const { name } of owners) {
    try {
      return addSkill(turn, name, catalog.config.routing.default_level);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusal = new Refusal(`${tool.name} belongs to ${name}, which cannot load. ${error.message}`);
    }
  }
  throw refusal;
}

function checkAdmissible(catalog: Catalog, decision: Decision, entry: Entry): void {
  if (entry.manualOnly) throw new Refusal(`${entry.name} loads only on the user’s word.`);
  for (const loaded of decision.skills.flatMap(({ name }) => catalog.skill(name) ?? [])) {
    const conflict = conflictBetween(catalog, loaded, entry);
    if (conflict)
      throw new Refusal(`${entry.name} conflicts with ${loaded.name}, which is loaded (${conflict.reason}).`);
  }
}

/** Leaves the decision as it is where the tool is exposed already or does not fit. */
function expose(decision: Decision, tool: Exposure): Decision {
  const { tools, gating, budget } = decision;
  const used = budget.used + tool.tokens;
  if (tools.includes(tool.name) || tools.length >= MOST_GATED_TOOLS || used > budget.available)
    return decision;
  const at = tools.filter((name) => compareText(name, tool.name) < 0).length;
  const withheld = gating.withheld.filter((name) => name !== tool.name);
  return {
    ...decision,
    tools: tools.toSpliced(at, 0, tool.name),
    gating: { ...gating, withheld, reasons: gating.reasons.toSpliced(at, 0, tool.reason) },
    budget: { ...budget, used, toolTokens: budget.toolTokens + tool.tokens },
  };
}

function gateOf({ catalog, toolbox, decision: { dispatch } }: Standing): Gate {
  const agent = dispatch.agent === null ? undefined : catalog.agent(dispatch.agent);
  return new Gate(catalog, toolbox, { attached: [], routeTools: [], ranked: [], agent });
}
