import type { Decision, LoadedSkill } from './decision';
import type { Reading } from './request/reading';
import type { Subject } from './request/subject';
import type { Request } from './request/wording';
import type { Toolbox } from './toolbox';

/** How near in meaning the request is to each entry and each tool, by their positions. */
export interface Similarities {
  entries: Float32Array;
  tools: Float32Array;
  /** The same for each step of a long request. */
  toolsByStep?: (Float32Array | undefined)[];
}

export interface Pin {
  name: string;
  level: number;
}

export type RememberedSkill = Pick<LoadedSkill, 'name' | 'level' | 'confidence'>;

/** What a follow-up loads again. */
export interface PreviousTurn {
  skills: readonly RememberedSkill[];
  tools: readonly string[];
  /** Every skill of its prompt, pinned and kept ones too. */
  beside: readonly string[];
  agent: string | null;
  /** What its routes supplied. The tools are patterns. */
  routes?: Record<'docs' | 'notes' | 'tools', readonly string[]>;
}

/** What earlier turns and the user have left in force. */
export interface Memory {
  pins: readonly Pin[];
  /** Skills that outlive their turn. */
  kept: readonly RememberedSkill[];
  previous?: PreviousTurn;
  subject?: Subject;
}

/** What the user has settled for this request, by answering a question or pressing a button. */
export interface Choice {
  /** Empty for no skill. */
  skills?: readonly string[];
  /** Null for no agent. */
  agent?: string | null;
}

/** What a host can do with a decision. By default, all that a chat can. */
export interface HostLimits {
  /** The model's window in tokens, where the host reports it. */
  window?: number;
  /** False where it cannot put a question to the user. */
  canAsk?: boolean;
  /** The confidence from which it takes a skill's text. A less sure skill is shortlisted. */
  loadsFrom?: number;
  /** True where it runs agents and tools by itself, so that the router only advises on them. */
  isAdvisedOnly?: boolean;
  /** What a user types before a skill's name to load it. */
  loadCommand?: string;
}

/** All that a decision depends on, besides the registry. */
export interface RouteInput {
  /** For the caller to keep. Routing looks only at the reading. */
  request: Request;
  reading: Reading;
  toolbox: Toolbox;
  /** Tools that the user attached with `#`. */
  attachedTools: readonly string[];
  memory: Memory;
  choice: Choice;
  limits: HostLimits;
  meaning: Decision['meaning'];
  similarities?: Similarities;
}
