import type { ReactNode } from 'react';
import type { AuditFilter, SupervisorApi } from '../../../main/supervision/supervisor/api.js';
import { Select, verbatim } from '../../design/controls.js';
import { SearchBox } from '../../design/SearchBox.js';
import { DAY, HOUR } from '../../design/time.js';

export const NO_CHOICES = { search: '', client: '', tool: '', decision: '', outcome: '', period: '' };
export type Choices = typeof NO_CHOICES;
export type Facets = Awaited<ReturnType<SupervisorApi['auditFacets']>>;

const DECISIONS = [
  ['', 'Any decision'],
  ['allowed', 'Allowed'],
  ['approved', 'Approved'],
  ['denied', 'Denied'],
] as const;
const OUTCOMES = [
  ['', 'Any outcome'],
  ['ok', 'Succeeded'],
  ['failed', 'Failed'],
  ['running', 'Running'],
  ['interrupted', 'Interrupted'],
] as const;
const PERIODS = [
  ['', 'Any time'],
  [`${HOUR}`, 'Last hour'],
  [`${DAY}`, 'Last 24 hours'],
  [`${7 * DAY}`, 'Last 7 days'],
  [`${30 * DAY}`, 'Last 30 days'],
] as const;

/** An address may have been typed, so what no list offers is left out. */
export function choicesIn(fields: Partial<Record<string, string>>): Choices {
  const { search = '', client = '', tool = '' } = fields;
  const among = (options: readonly (readonly [string, string])[], given?: string): string =>
    options.find(([value]) => value === given)?.[0] ?? '';
  return {
    search,
    client,
    tool,
    decision: among(DECISIONS, fields.decision),
    outcome: among(OUTCOMES, fields.outcome),
    period: among(PERIODS, fields.period),
  };
}

export function filterOf({ period, ...fields }: Choices): AuditFilter {
  const given = Object.entries(fields).filter(([, value]) => value.trim() !== '');
  return { ...Object.fromEntries(given), ...(period && { from: Date.now() - Number(period) }) };
}

interface FiltersProps {
  choices: Choices;
  facets?: Facets;
  onChange: (choices: Choices) => void;
}

export function Filters({ choices, facets, onChange }: FiltersProps): ReactNode {
  const bind = (name: keyof Choices): { value: string; onChange: (value: string) => void } => ({
    value: choices[name],
    onChange: (value) => onChange({ ...choices, [name]: value }),
  });
  const offering = (known: string[] = [], chosen: string): [string, string][] =>
    verbatim([...new Set([...known, chosen])].filter(Boolean));
  return (
    <div className="card-head filters" role="search">
      <SearchBox label="Search the log" {...bind('search')} />
      <Select
        label="Client"
        options={[['', 'Any client'], ...offering(facets?.clients, choices.client)]}
        {...bind('client')}
      />
      <Select label="Tool" options={[['', 'Any tool'], ...offering(facets?.tools, choices.tool)]} {...bind('tool')} />
      <Select label="Decision" options={DECISIONS} {...bind('decision')} />
      <Select label="Outcome" options={OUTCOMES} {...bind('outcome')} />
      <Select label="Period" options={PERIODS} {...bind('period')} />
    </div>
  );
}
