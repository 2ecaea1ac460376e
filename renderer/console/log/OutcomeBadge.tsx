import type { ReactNode } from 'react';
import type { AuditRow } from '../../../main/supervision/supervisor/api.js';
import { Badge, type Tone } from '../../design/surfaces.js';

const TONES: Record<string, Tone> = { ok: 'good', running: 'plain', denied: 'danger', paused: 'danger' };

export function OutcomeBadge({ row }: { row: AuditRow }): ReactNode {
  return <Badge tone={TONES[row.outcome] ?? 'warning'}>{row.outcome}</Badge>;
}
