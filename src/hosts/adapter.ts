import type { HookHost } from '../delivery/host';
import type { ReplayHost } from '../features/replay/format';
import type { SettingsByPath, SetupHost } from '../features/setup/host';

/** All that the router knows of one host. Each part of the router takes only its own share. */
export interface Adapter extends HookHost, Omit<SetupHost, 'name'>, ReplayHost {
  /** What it calls itself to an MCP server. */
  clientName: RegExp;
  /** The project that an MCP call's `_meta` names, for a server that the host starts elsewhere. */
  projectOfCall?: (meta: unknown) => string | undefined;
  /** Its part of a package that it installs by itself, by paths inside that. Several hosts may share one. */
  package: { name: string; files: SettingsByPath };
}
