/** The commands that one part of the extension runs in another, with their arguments. */
export const COMMANDS = {
  /** (name?) */
  load: 'contextRouter.load',
  /** (name?) */
  unload: 'contextRouter.unload',
  configure: 'contextRouter.configure',
  showSidebar: 'contextRouter.sidebar.focus',
  /** (turnId) Opens a turn's full log. */
  showTurn: 'contextRouter.showTurn',
  /** (turnId, 'right' | 'wrong') */
  feedback: 'contextRouter.feedback',
  /** (turnId?) */
  undoFeedback: 'contextRouter.undoFeedback',
  /** (tool, skill?) With no skill, the user picks one. */
  assignTool: 'contextRouter.assignTool',
} as const;
