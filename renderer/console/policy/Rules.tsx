import { type ReactNode, useState } from 'react';
import type { PolicyContent, PolicyView, Rule } from '../../../main/supervision/supervisor/api.js';
import { Button } from '../../design/controls.js';
import { Badge, Card, Empty, type Tone } from '../../design/surfaces.js';
import { useAction } from '../toasts.js';
import { RuleDialog } from './RuleDialog.js';

const TONES: Record<Rule['action'], Tone> = { allow: 'good', ask: 'warning', deny: 'danger' };

interface RulesProps {
  policy: PolicyView;
  save: (base: PolicyView, change: Partial<PolicyContent>) => Promise<void>;
}

export function Rules({ policy, save }: RulesProps): ReactNode {
  // An edit holds on to the policy that it began from, so that it is refused if the rules have moved since.
  const [editing, setEditing] = useState<{ base: PolicyView; index: number } | 'new'>();
  const { busy, run } = useAction();

  async function saveRule(rule: Rule): Promise<void> {
    if (typeof editing === 'object') await save(editing.base, { rules: editing.base.rules.with(editing.index, rule) });
    else await save(policy, { rules: [...policy.rules, rule] });
    setEditing(undefined);
  }
  async function remove(index: number): Promise<string> {
    await save(policy, { rules: policy.rules.toSpliced(index, 1) });
    return `Removed: ${policy.descriptions[index]}`;
  }

  const add = (
    <Button look="primary" icon="plus" onClick={() => setEditing('new')}>
      Add rule
    </Button>
  );
  return (
    <Card title="Rules" hint="Deny wins over ask, and ask over allow." actions={add}>
      {policy.rules.length === 0 && (
        <Empty icon="shield" title="No rules yet">
          {policy.mode === 'strict'
            ? 'In strict mode, agents can use no app until you add a rule that allows it.'
            : 'Add one to keep agents out of an app, or answer a prompt with “Always allow”.'}
        </Empty>
      )}
      <ul className="items rules">
        {policy.rules.map((rule, index) => (
          <li key={index} className="item">
            <Badge tone={TONES[rule.action]}>{rule.action}</Badge>
            <span className="grow">{policy.descriptions[index]}</span>
            <div>
              <Button
                look="quiet"
                icon="edit"
                label={`Edit rule ${index + 1}`}
                onClick={() => setEditing({ base: policy, index })}
              />
              <Button
                look="quiet"
                icon="trash"
                label={`Remove rule ${index + 1}`}
                disabled={busy}
                onClick={({ detail: clicks }) => clicks <= 1 && run(() => remove(index))}
              />
            </div>
          </li>
        ))}
      </ul>
      {editing && (
        <RuleDialog
          rule={editing === 'new' ? undefined : editing.base.rules[editing.index]}
          onSave={saveRule}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Card>
  );
}
