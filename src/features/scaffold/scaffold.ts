import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { stringify } from 'yaml';
import { messageOf, Refusal } from '../../base/errors';
import { draftBeside, renameWhenFree, writeAtomically } from '../../base/files';
import { configPathIn } from '../../library/config/layers';
import { isValidName, NAME_RULE } from '../../library/entries/authoring';

// New files for the user. None replaces one that is there.

const RESERVED_ON_WINDOWS = /^(?:con|prn|aux|nul|com\d|lpt\d)$/;

type NewFile = [name: string, content: string | Buffer];

const NEW_CONFIG = `# Context Router. Every key is optional: uncomment what you need.

# skills:
#   - name: pr-review
#     triggers: [pull request, code review]
#     negative_triggers: [release notes]
# always_on: []
# manual_only: []
# exclude: []
# routing:
#   mode: context # auto, ask or context
`;

/** Returns the config's path. */
export function ensureConfig(folder: string): string {
  const path = configPathIn(folder);
  if (!existsSync(path)) writeAtomically(path, NEW_CONFIG);
  return path;
}

/** Why a new skill cannot have this name, if so. */
export function faultOfName(skillsFolder: string, name: string): string | undefined {
  if (!isValidName(name)) return NAME_RULE;
  if (RESERVED_ON_WINDOWS.test(name)) return 'Windows allows no folder of that name.';
  return existsSync(join(skillsFolder, name)) ? 'There is already a folder of that name.' : undefined;
}

/** Returns the new file's path. */
export function createSkill(skillsFolder: string, name: string, description: string): string {
  const frontMatter = stringify({ name, description }, { lineWidth: 0 });
  const text = `---\n${frontMatter}---\n\n# ${name}\n\n## Rules\n\n## Steps\n`;
  createFolder(join(skillsFolder, name), [['SKILL.md', text]]);
  return join(skillsFolder, name, 'SKILL.md');
}

/** Copies each skill whose name is free, and returns those names. */
export function copySkills(
  source: string,
  skillsFolder: string,
  isTaken: (name: string) => boolean,
): string[] {
  const free = readdirSync(source).filter((name) => !isTaken(name) && !existsSync(join(skillsFolder, name)));
  for (const name of free) createFolder(join(skillsFolder, name), filesIn(join(source, name)));
  return free;
}

/** A skill appears with all of its files or not at all. */
function createFolder(folder: string, files: readonly NewFile[]): void {
  const draft = draftBeside(folder);
  try {
    for (const [name, content] of files) writeAtomically(join(draft, name), content);
    renameWhenFree(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    throw new Refusal(`${folder} was not created. ${messageOf(error)}`);
  }
}

function filesIn(folder: string): NewFile[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => [relative(folder, path), readFileSync(path)]);
}
