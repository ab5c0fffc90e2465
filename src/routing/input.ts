import type { Decision, LoadedSkill } from './decision';
import type { Toolbox } from './toolbox';

export interface Request {
  text: string;
  /** Attached files, then the active one: from the workspace root, with forward slashes. */
  files: readonly string[];
  /** Selections and other attached text. It weighs as little as a paste. */
  attachedText?: string;
}

/** How near in meaning the request is to each entry and each tool, by their positions. */
export interface Similarities {
  entries: Float32Array;
  tools: Float32Array;
}

export interface Pin {
  name: string;
  level: number;
}

export type RememberedSkill = Pick<LoadedSkill, 'name' | 'level' | 'confidence'>;

/** Tools that were exposed, and the skills that were loaded beside them. */
export interface Carried {
  tools: readonly string[];
  beside: readonly string[];
}

/** What a turn's routes brought along. The tools are patterns. */
export type Brought = Record<'docs' | 'notes' | 'tools', readonly string[]>;

/** What earlier turns and the user have left in force. */
export interface Standing {
  pins: readonly Pin[];
  /** Skills that outlive their turn. */
  kept: readonly RememberedSkill[];
  /** What a follow-up loads again. */
  previous?: Carried & { skills: readonly RememberedSkill[]; agent: string | null; routes?: Brought };
}

/** What the user has settled for this request, by answering a question or pressing a button. */
export interface Choice {
  /** Empty for no skill. */
  skills?: readonly string[];
  /** Null for no agent. */
  agent?: string | null;
  /** Where nobody can be asked, the best of a question's options loads. */
  unasked?: boolean;
}

/** All that a decision depends on, besides the registry. */
export interface RouteInput {
  request: Request;
  toolbox: Toolbox;
  /** Tools that the user attached with `#`. */
  attachedTools: readonly string[];
  standing: Standing;
  choice: Choice;
  /** The model's window in tokens, where the host reports it. */
  window?: number;
  meaning: Decision['meaning'];
  similarities?: Similarities;
}
