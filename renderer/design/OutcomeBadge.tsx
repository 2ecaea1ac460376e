import type { ReactNode } from 'react';
import { Badge, type Tone } from './surfaces.js';

const TONES: Record<string, Tone> = { ok: 'good', running: 'plain', denied: 'danger', paused: 'danger' };

export const toneOf = (outcome: string): Tone => TONES[outcome] ?? 'warning';

export function OutcomeBadge({ row: { outcome, verdict } }: { row: { outcome: string; verdict?: string } }): ReactNode {
  if (outcome !== 'ok' || !verdict) return <Badge tone={toneOf(outcome)}>{outcome}</Badge>;
  return <Badge tone={verdict === 'confirmed' ? 'good' : 'plain'}>{verdict}</Badge>;
}
