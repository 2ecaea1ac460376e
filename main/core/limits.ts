/** Every stated limit. Each is above real use, and passing one gets a quick refusal. */
export const LIMITS = {
  /** Clients give up on a call after 60 s. */
  callMs: 55_000,
  waitMs: 50_000,
  holdMs: 30_000,
  requestBytes: 4 * 1024 * 1024,
  replyCharacters: 16_000,
  textCharacters: 200_000,
  nameCharacters: 1000,
  batchSteps: 100,
  launchArguments: 200,
  argumentCharacters: 32_000,
  formFields: 100,
  dragPoints: 1000,
  keyRepeats: 1000,
  rangeColumns: 1000,
  regexMs: 100,
  clients: 64,
  cachedImages: 16,
  cachedImageBytes: 128 * 1024 * 1024,
  treeNodes: 50_000,
  imageEdge: 1568,
  imageBytes: 1_000_000,
  /** An 8K screen has 33 million, and two of 6K have 41. */
  imagePixels: 42_000_000,
} as const;
