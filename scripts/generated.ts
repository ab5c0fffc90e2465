import * as z from 'zod';
import manifest from '../package.json';
import { SLASH_COMMANDS } from '../src/features/inspect/slashCommands';
import { configFileSchema } from '../src/library/config/schema';
import { SKILL_TOOLS } from '../src/delivery/skillTools';
import { editFile } from '../src/chat/workspaceTools';

/** The files that repeat what the source defines, by path, as they should be. */
export function generatedFiles() {
  const [participant] = manifest.contributes.chatParticipants;
  const commands = Object.entries(SLASH_COMMANDS).map(([name, { description }]) => ({ name, description }));
  const languageModelTools = [...SKILL_TOOLS, editFile].map(({ name, title, description, inputSchema }) => ({
    name,
    displayName: title,
    modelDescription: description,
    inputSchema,
    // The edit tool is @router's alone. Other agents have their own.
    ...(name === editFile.name
      ? {}
      : { canBeReferencedInPrompt: true, toolReferenceName: name, userDescription: title }),
  }));
  const contributes = {
    ...manifest.contributes,
    chatParticipants: [{ ...participant, commands }],
    languageModelTools,
  };
  return {
    'package.json': { ...manifest, contributes },
    'schema/config.schema.json': {
      title: 'Context Router config',
      ...z.toJSONSchema(configFileSchema, { target: 'draft-7' }),
    },
  };
}
