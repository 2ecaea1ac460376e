import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type ConfigFormat, isTable, type Table, valueAt } from '../../settings/config-format.js';
import { tomlFormat } from '../../settings/toml-format.js';
import { jsonFormat } from './json-format.js';
import type { Runtime, StdioCommand } from './stdio-command.js';

/** An MCP client, and how it is told of a server for all of a user's projects. */
export interface KnownClient {
  id: string;
  name: string;
  format: ConfigFormat;
  file(runtime: Runtime): string;
  /** The keys of the table of servers. */
  servers(config: Table): string[];
  entry(stdio: StdioCommand, runtime: Runtime): Table;
}

/** Passed on by name, these spare the shim from looking for the session. */
const SESSION_VARIABLES = [
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'SWAYSOCK',
  'XAUTHORITY',
  'DBUS_SESSION_BUS_ADDRESS',
  'XDG_RUNTIME_DIR',
  'XDG_DATA_HOME',
];
/** Codex waits 10 s by default, which a first start behind a virus scanner can exceed. */
const CODEX_STARTUP_SECONDS = 60;
/** Its own default in a chat. Unless it is written out, `gemini mcp list` waits 5 s, and calls a cold start a failure. */
const GEMINI_TIMEOUT_MS = 600_000;

const xdgConfig = ({ env, home }: Runtime): string => env.XDG_CONFIG_HOME || join(home, '.config');

function appData(runtime: Runtime): string {
  const { platform, env, home } = runtime;
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  return platform === 'darwin' ? join(home, 'Library', 'Application Support') : xdgConfig(runtime);
}

/**
 * Windows shows the MSIX build its package's own copy of a file, and the one in AppData only where there is no copy.
 * So a new copy would hide the servers of a file in AppData.
 */
function claudeDesktopFile(runtime: Runtime): string {
  const tail = join('Claude', 'claude_desktop_config.json');
  const plain = join(appData(runtime), tail);
  const packages = join(runtime.env.LOCALAPPDATA || join(runtime.home, 'AppData', 'Local'), 'Packages');
  if (runtime.platform !== 'win32' || !existsSync(packages)) return plain;
  const packaged = readdirSync(packages)
    .filter((name) => /(?:^|\.)Claude_\w+$/.test(name))
    .map((name) => join(packages, name, 'LocalCache', 'Roaming', tail));
  return [...packaged, plain].find((file) => existsSync(file)) ?? packaged[0] ?? plain;
}

/** Windsurf is now named Devin Desktop, and has moved its file. */
function windsurfFile(runtime: Runtime): string {
  const moved = join(runtime.platform === 'win32' ? appData(runtime) : xdgConfig(runtime), 'devin', 'mcp_config.json');
  const first = join(runtime.home, '.codeium', 'windsurf', 'mcp_config.json');
  return [moved, first].find((file) => existsSync(file)) ?? (existsSync(dirname(moved)) ? moved : first);
}

function opencodeFile(runtime: Runtime): string {
  const plain = join(xdgConfig(runtime), 'opencode', 'opencode.json');
  return existsSync(`${plain}c`) ? `${plain}c` : plain;
}

/** Claude Desktop passes a server almost no variables. The shim finds the session's, which change at each login. */
function withDataHome(stdio: StdioCommand, { platform, env: { XDG_DATA_HOME } }: Runtime): Table {
  return platform === 'linux' && XDG_DATA_HOME ? { ...stdio, env: { XDG_DATA_HOME, ...stdio.env } } : { ...stdio };
}

const mcpServers = (): string[] => ['mcpServers'];
const typed = (stdio: StdioCommand): Table => ({ type: 'stdio', ...stdio });

export const CLIENTS: readonly KnownClient[] = [
  {
    id: 'claude-desktop',
    name: 'Claude Desktop',
    format: jsonFormat,
    file: claudeDesktopFile,
    servers: mcpServers,
    entry: withDataHome,
  },
  {
    id: 'claude-code',
    name: 'Claude Code',
    format: jsonFormat,
    file: ({ env, home }) => join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
    servers: mcpServers,
    entry: typed,
  },
  {
    id: 'cursor',
    name: 'Cursor',
    format: jsonFormat,
    file: ({ home }) => join(home, '.cursor', 'mcp.json'),
    servers: mcpServers,
    entry: typed,
  },
  {
    id: 'vscode',
    name: 'VS Code',
    format: jsonFormat,
    file: (runtime) => join(appData(runtime), 'Code', 'User', 'mcp.json'),
    servers: () => ['servers'],
    entry: typed,
  },
  {
    id: 'codex',
    name: 'Codex',
    format: tomlFormat,
    file: ({ env, home }) => join(env.CODEX_HOME || join(home, '.codex'), 'config.toml'),
    servers: () => ['mcp_servers'],
    entry: (stdio, { platform }) => ({
      ...stdio,
      ...(platform === 'linux' && { env_vars: SESSION_VARIABLES }),
      startup_timeout_sec: CODEX_STARTUP_SECONDS,
    }),
  },
  {
    id: 'gemini-cli',
    name: 'Gemini CLI',
    format: jsonFormat,
    file: ({ env, home }) => join(env.GEMINI_CLI_HOME || home, '.gemini', 'settings.json'),
    servers: mcpServers,
    entry: (stdio) => ({ ...stdio, timeout: GEMINI_TIMEOUT_MS }),
  },
  {
    id: 'windsurf',
    name: 'Windsurf',
    format: jsonFormat,
    file: windsurfFile,
    servers: mcpServers,
    entry: (stdio) => ({ ...stdio }),
  },
  {
    id: 'opencode',
    name: 'OpenCode',
    format: jsonFormat,
    file: opencodeFile,
    // Version 2 also reads version 1's layout, so its own is used only where a file has it already.
    servers: (config) => (isTable(valueAt(config, ['mcp', 'servers'])) ? ['mcp', 'servers'] : ['mcp']),
    entry: ({ command, args, env }) => ({
      type: 'local',
      command: [command, ...args],
      ...(env && { environment: env }),
    }),
  },
];
