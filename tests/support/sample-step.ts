import type { NewStep } from '../../main/supervision/trace/trace-store.js';

/** A click, as the tracer would store it. */
export function sampleStep(index: number, more: Partial<NewStep> = {}): NewStep {
  return {
    auditId: index + 1,
    time: Date.now(),
    nested: false,
    tool: 'click',
    target: `button "Button ${index}" in "Notes" (editor)`,
    outcome: 'ok',
    verdict: 'confirmed',
    durationMs: 100,
    arguments: `{"name":"Button ${index}"}`,
    reply: `clicked [${index}] button "Button ${index}": confirmed\n+ [${index + 1}] text "pressed"`,
    note: '',
    recorded: '',
    facts: { decision: 'allowed', decidedBy: 'mode ask', tokens: 20, spots: [] },
    ...more,
  };
}
