import { type ChangeEvent, type ReactNode, type SubmitEvent, useState } from 'react';
import { messageOf } from '../../../main/core/errors.js';
import type { Rule, SupervisorApi } from '../../../main/supervision/supervisor/api.js';
import { Button, Segments, Select } from '../../design/controls.js';
import { Dialog } from '../../design/Dialog.js';
import { Notice } from '../../design/surfaces.js';
import { useKnown } from '../../supervisor/feed.js';
import { useQuery, useService } from '../service.js';
import { draftOf, type Field, fieldsOf, ruleOf } from './rule-draft.js';

const ACTIONS = [
  ['allow', 'Allow'],
  ['ask', 'Ask first'],
  ['deny', 'Deny'],
] as const;

const MEANINGS: Record<Rule['action'], string> = {
  allow: 'With a tool, it skips that prompt. Without one, it admits the app in strict mode.',
  ask: 'What matches waits for your approval.',
  deny: 'What matches is refused, in every mode.',
};

const WORDS: Record<Field, [label: string, placeholder: string]> = {
  tool: ['Tool', 'Any tool'],
  app: ['App', 'Any app'],
  title: ['Window title', 'Any title'],
  control: ['Control, menu path or shortcut', 'Any control'],
  path: ['File', 'Any file'],
  command: ['Command', 'The program to launch'],
  args: ['Arguments, one a line', 'None'],
  cwd: ['Working folder', 'None'],
  client: ['Client', 'Any client'],
};

const askOffers = (api: SupervisorApi): Promise<[string[], { app: string; titles: string[] }[]]> =>
  Promise.all([api.tools(), api.apps()]);

/** The service names a rule by its place in the file, which says nothing here. */
function withoutPlace(message: string): string {
  return message.replace(/^rule \d+:? (.)/, (_all, first: string) => first.toUpperCase());
}

interface RuleDialogProps {
  rule?: Rule;
  onSave: (rule: Rule) => Promise<void>;
  onClose: () => void;
}

export function RuleDialog({ rule, onSave, onClose }: RuleDialogProps): ReactNode {
  const [draft, setDraft] = useState(() => draftOf(rule));
  const [problem, setProblem] = useState<string>();
  const [tools = [], apps = []] = useQuery(askOffers).data ?? [];
  const clients = useKnown(useService().feed, 'clients');
  const offers: Partial<Record<Field, string[]>> = {
    app: apps.map(({ app }) => app),
    title: apps.filter(({ app }) => !draft.app || app === draft.app).flatMap(({ titles }) => titles),
    client: clients.map(({ name }) => name),
  };
  const heading = rule ? 'Edit rule' : 'Add rule';

  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    onSave(ruleOf(draft, rule)).catch((error: unknown) => setProblem(withoutPlace(messageOf(error))));
  };
  const input = (field: Field): ReactNode => {
    if (field === 'tool') {
      // A pattern from the file stays on offer, so that an edit of another field keeps it.
      const names = new Set([...tools.toSorted(), '*', rule?.tool ?? '*']);
      const options = [...names].map((name) => [name, name === '*' ? 'Every tool (*)' : name] as const);
      return (
        <Select
          label="Tool"
          data-first
          value={draft.tool}
          options={[['', WORDS.tool[1]], ...options]}
          onChange={(tool) => setDraft({ ...draft, tool })}
        />
      );
    }
    const shared = {
      className: 'input',
      placeholder: WORDS[field][1],
      spellCheck: false,
      value: draft[field],
      onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
        setDraft({ ...draft, [field]: event.target.value }),
    };
    if (field === 'args') return <textarea rows={2} {...shared} />;
    return <input list={offers[field] && `offers-${field}`} autoComplete="off" {...shared} />;
  };

  return (
    <Dialog aria-label={heading} onCancel={onClose}>
      <form className="dialog-body stack" onSubmit={submit}>
        <h2>{heading}</h2>
        <div className="field">
          <Segments
            label="Action"
            value={draft.action}
            options={ACTIONS}
            onChange={(action) => setDraft({ ...draft, action })}
          />
          <p className="soft small rule-meaning">{MEANINGS[draft.action]}</p>
        </div>
        <div className="rule-fields">
          {(['tool', ...fieldsOf(draft)] as const).map((field) => (
            <label key={field} className="field">
              {WORDS[field][0]}
              {input(field)}
            </label>
          ))}
        </div>
        {Object.entries(offers).map(([field, values]) => (
          <datalist key={field} id={`offers-${field}`}>
            {[...new Set(values)].map((value) => (
              <option key={value} value={value} />
            ))}
          </datalist>
        ))}
        <p className="soft small">
          Every field that you fill must match, and <code>*</code> stands for any text. Case counts only in a launch
          that you allow.
        </p>
        {problem && <Notice tone="danger">{problem}</Notice>}
        <div className="row dialog-buttons">
          <Button onClick={onClose}>Cancel</Button>
          <Button look="primary" type="submit">
            Save rule
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
