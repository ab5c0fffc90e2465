const MIB = 1024 * 1024;

/** Hard limits on input. Whatever passes one is refused with a message that names it. */
export const LIMITS = {
  fileBytes: MIB,
  /** Other hosts' settings hold histories too, so they outgrow a file that people write. */
  hostFileBytes: 32 * MIB,
  entries: 20_000,
  folderLevels: 6,
  /** Ends the walk through a link to a large tree that holds no skills. */
  emptyFolders: 2_000,
  yamlAliases: 100,
  /** For one file. Wording each takes time, and nobody reads further. */
  findings: 100,
  toolRounds: 25,
  requestCharacters: 32_000,
  /** The most that VS Code's language model API takes in one request. */
  toolsPerRequest: 128,
  coreBytes: 5_000,
  /** What the smallest hook can add to a prompt. */
  hookCharacters: 10_000,
  transcriptLineCharacters: 8_000_000,
} as const;
