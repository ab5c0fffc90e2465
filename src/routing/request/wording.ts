import { LIMITS } from '../../base/limits';
import { withoutFalseNames } from '../../language/lexicon/technologies';
import { maskSecrets } from '../../language/secrets';
import { REQUEST } from '../tuning';
import { type Entities, entitiesIn } from './entities';
import { type Negations, splitNegations } from './negations';
import { stepsOf } from './parts';
import { splitPastes } from './pastes';

export interface Request {
  text: string;
  /** Attached files, then the active one: from the workspace root, with forward slashes. */
  files: readonly string[];
  /** Selections and other attached text. It weighs as little as a paste. */
  attachedText?: string;
}

/** A request taken apart, before anything is made of it. */
export interface Wording extends Negations {
  request: Request;
  /** What the user wrote, and what they pasted. */
  own: string;
  pasted: string;
  /** Pasted and attached text. */
  background: string;
  entities: Entities;
  /** What the embedding model is to read. */
  gist: string;
  /** Empty unless it has many. */
  steps: string[];
}

/** Secrets are masked here, so that nothing which is worked out from a request can hold one. */
export function wordingOf(request: Request): Wording {
  const { own, pasted } = splitPastes(maskSecrets(withinLimit(request.text)));
  const attached = maskSecrets(request.attachedText?.slice(0, LIMITS.requestCharacters) ?? '');
  const background = `${pasted}\n${attached}`;
  const negations = splitNegations(own);
  const entities = entitiesIn(negations.affirmed, background);
  const gist = entities.proseWithFileNames || pasted.slice(0, REQUEST.ownCharacters);
  const prose = withoutFalseNames(entities.prose);
  return {
    request,
    own,
    pasted,
    background,
    ...negations,
    entities: { ...entities, prose },
    gist,
    steps: stepsOf(prose),
  };
}

/** Keeps both ends, since the request may come before a long paste or after it. */
function withinLimit(text: string): string {
  if (text.length <= LIMITS.requestCharacters) return text;
  const half = LIMITS.requestCharacters / 2;
  return `${text.slice(0, half)}${text.slice(-half)}`;
}
