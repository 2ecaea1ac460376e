import { z } from 'zod';
import { isHotkey } from './accelerator.js';
import { hostnameIn, isAddress } from './addresses.js';

export const POLICY_MODES = ['strict', 'ask', 'allow'] as const;
export type PolicyMode = (typeof POLICY_MODES)[number];

export function isLooser(mode: PolicyMode, than: PolicyMode): boolean {
  return POLICY_MODES.indexOf(mode) > POLICY_MODES.indexOf(than);
}

export const TOOL_GROUPS = ['default', 'vision', 'qa', 'process'] as const;
export type ToolGroup = (typeof TOOL_GROUPS)[number];

export const CONFIG_VERSION = 1;

const fastPath = z.enum(['auto', 'on', 'off']).default('auto');
const count = z.number().int().min(1);

const SCREEN_EDGE = { min: 100, max: 16_384 };
const SCREEN_SIZE = `It must be a width and a height from ${SCREEN_EDGE.min} to ${SCREEN_EDGE.max}, such as 1920x1080.`;
const isScreenSize = (size: string): boolean =>
  size.split('x').every((edge) => +edge >= SCREEN_EDGE.min && +edge <= SCREEN_EDGE.max);

/** A flaw that need not stop the service. It is refused like any other, but a file that already has it still opens. */
const mild = (error: string): { error: string; params: { mild: true } } => ({ error, params: { mild: true } });

/** Each key is a line of `config.toml`, a `DESKHAND_*` variable and a flag of `serve`. */
export const settingsSchema = z.strictObject({
  port: z.number().int().min(0).max(65535).default(47800).describe('The port to listen on; 0 takes a free one.'),
  host: z
    .string()
    .refine(isAddress, 'It must be an address of this machine, without a port, such as 127.0.0.1.')
    .default('127.0.0.1')
    .describe('The address to listen on.'),
  allow_remote: z.boolean().default(false).describe('Permit a host beyond loopback.'),
  allowed_hosts: z
    .array(
      z
        .string()
        .refine(
          (name) => hostnameIn(name) !== undefined,
          'Each must be a name or an address, with no * or http://, such as desk.example.com or 192.168.1.20.',
        ),
    )
    .default([])
    .describe('The names by which remote clients may address the service.'),
  policy: z.enum(POLICY_MODES).default('ask').describe('What agents may do without asking.'),
  tools: z
    .array(z.enum([...TOOL_GROUPS, 'all']))
    .refine((groups) => groups.length > 0, mild('It needs at least one group, such as default.'))
    .default(['default'])
    .describe('The tool groups to offer.'),
  observation: z.enum(['delta', 'screenshot', 'both']).default('delta').describe("What an action's reply shows."),
  virtual: z.boolean().default(false).describe('Work on a private X desktop.'),
  virtual_size: z
    .string()
    .refine((size) => /^\d+x\d+$/.test(size), { error: SCREEN_SIZE, abort: true })
    .refine(isScreenSize, mild(SCREEN_SIZE))
    .default('1920x1080')
    .describe("The private desktop's size."),
  motion: z.enum(['instant', 'natural']).default('instant').describe('How the pointer travels.'),
  accessibility: z.boolean().default(true).describe('Read accessibility trees.'),
  pixels: z.boolean().default(true).describe('Read text and shapes from pixels.'),
  ocr_languages: z
    .array(z.string())
    .default([])
    .describe("Languages to read from pixels, such as de or ja, besides English; by default the system's."),
  ocr_models: z.string().optional().describe('A folder of PP-OCR models to use instead of the bundled ones.'),
  memory: z.boolean().default(true).describe('Remember screens that were read from pixels.'),
  memory_mb: count.default(64).describe('The most that screen memory may take on disk.'),
  expectations: z.boolean().default(true).describe('Learn what actions lead to.'),
  approval_seconds: count.max(45).default(45).describe('How long a prompt waits before it denies.'),
  elicitation: z.boolean().default(false).describe('Trust clients to ask their own user for approvals.'),
  stop_key: z
    .string()
    .refine(
      isHotkey,
      mild('It must be one key with Control, Alt or Super, or a function key, such as Control+Alt+Shift+S.'),
    )
    .default('Control+Alt+Shift+S')
    .describe("The tray app's hotkey that pauses agents."),
  audit_days: count.default(90).describe('How long audit rows are kept.'),
  audit_rows: count.default(1_000_000).describe('How many audit rows are kept.'),
  traces: z
    .enum(['full', 'text', 'off'])
    .default('full')
    .describe('What is kept of a run: pictures too, text, or nothing.'),
  trace_days: count.default(7).describe('How long runs are kept.'),
  trace_mb: count.default(256).describe('The most that runs may take on disk.'),
  baselines: z.string().optional().describe('The folder for baselines; by default inside the data folder.'),
  dxgi: fastPath.describe('Use Desktop Duplication on Windows.'),
  graphics_capture: fastPath.describe('Use Windows.Graphics.Capture.'),
  system_ocr: fastPath.describe('Use Windows.Media.Ocr.'),
  uia_events: fastPath.describe('Use UI Automation events to skip unchanged trees.'),
  elevate: z.boolean().default(false).describe('Start the brokers elevated on Windows, after its consent prompt.'),
  log_level: z.enum(['debug', 'info', 'warn', 'error']).default('info').describe('The least that is logged.'),
});

export type Settings = z.output<typeof settingsSchema>;
export type SettingName = keyof Settings;
