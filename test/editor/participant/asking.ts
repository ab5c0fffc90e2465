import assert from 'node:assert/strict';
import { type Editor, mcpToolsIn, skillsIn } from '../../support/editor';

export const READ_PR = 'mcp_github_pull_request_read';
export const FIGMA = ['mcp_figma_get_design', 'mcp_figma_get_variables'];
export const BUTTON = 'src/components/Button.jsx';
export const MIGRATE = 'write a migration that drops the nickname column';

export function asking(editor: () => Editor) {
  const ask = (request, attach?) => editor().chat.ask(`@router ${request}`, attach);
  const send = (request) => editor().chat.send(`@router ${request}`);
  const skills = () => skillsIn(editor().model.last);
  const mcpTools = () => mcpToolsIn(editor().model.last);
  const skillsFor = async (request) => {
    const before = editor().model.requests.length;
    await ask(request);
    assert.equal(editor().model.requests.length, before + 1, `"${request}" did not reach the model once`);
    return skills();
  };

  return { ask, send, skills, mcpTools, skillsFor };
}
