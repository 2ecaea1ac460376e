import type { ReactNode } from 'react';
import type { AuditFilter, SupervisorApi } from '../../../main/supervision/supervisor/api.js';
import { Select, verbatim } from '../../design/controls.js';
import { Icon } from '../../design/Icon.js';
import { DAY, HOUR } from '../../design/time.js';

const SEARCH_LENGTH = 200;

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
  return (
    <div className="card-head filters" role="search">
      <label className="search">
        <Icon name="search" />
        <input
          className="input"
          type="search"
          aria-label="Search the log"
          placeholder="Search the log"
          maxLength={SEARCH_LENGTH}
          value={choices.search}
          onChange={(event) => bind('search').onChange(event.target.value)}
        />
      </label>
      <Select label="Client" options={[['', 'Any client'], ...verbatim(facets?.clients ?? [])]} {...bind('client')} />
      <Select label="Tool" options={[['', 'Any tool'], ...verbatim(facets?.tools ?? [])]} {...bind('tool')} />
      <Select label="Decision" options={DECISIONS} {...bind('decision')} />
      <Select label="Outcome" options={OUTCOMES} {...bind('outcome')} />
      <Select label="Period" options={PERIODS} {...bind('period')} />
    </div>
  );
}
