import { type ReactNode, useState } from 'react';
import { messageOf } from '../../../main/core/errors.js';
import type { SettingValue } from '../../../main/supervision/supervisor/api.js';
import { Button, Segments, Switch, verbatim } from '../../design/controls.js';
import { Badge } from '../../design/surfaces.js';
import { Confirm } from '../Confirm.js';
import { useService } from '../service.js';
import type { Labelled } from './groups.js';

interface RowProps {
  label: string;
  meaning: ReactNode;
  badges?: ReactNode;
  problem?: string;
  children: ReactNode;
}

export function Row({ label, meaning, badges, problem, children }: RowProps): ReactNode {
  return (
    <li className="item setting">
      <div className="grow">
        <div className="row wrap">
          <strong>{label}</strong>
          {badges}
        </div>
        <p className="soft small">{meaning}</p>
        {problem && (
          <p className="small setting-problem" role="alert">
            {problem}
          </p>
        )}
      </div>
      {children}
    </li>
  );
}

export function SettingRow({
  setting,
  save,
}: {
  setting: Labelled;
  save: (value: SettingValue | null) => Promise<void>;
}): ReactNode {
  const { api } = useService();
  const [refusal, setProblem] = useState<string>();
  const [asking, setAsking] = useState<{ value: SettingValue | null; loss: string }>();
  const { name, label, description, origin, needsRestart } = setting;
  const problem = refusal ?? setting.problem;
  const refused = (error: unknown): void => setProblem(messageOf(error));
  const change = (value: SettingValue | null): void => {
    setProblem(undefined);
    api
      .lossFrom({ name, value })
      .then((loss) => (loss === null ? save(value) : setAsking({ value, loss })))
      .catch(refused);
  };
  const overridden = origin === 'flag' || origin === 'environment';
  const badges = (
    <>
      <code className="soft">{name}</code>
      {overridden && <Badge>{origin === 'flag' ? 'Set by a flag' : 'Set by a variable'}</Badge>}
      {needsRestart && <Badge tone="warning">After a restart</Badge>}
    </>
  );
  return (
    <Row label={label} meaning={description} badges={badges} problem={problem}>
      {origin === 'file' && <Button look="quiet" icon="undo" label={`Reset ${label}`} onClick={() => change(null)} />}
      <fieldset disabled={overridden}>
        <Control
          setting={setting}
          invalid={problem !== undefined}
          onChange={change}
          onRevert={() => setProblem(undefined)}
        />
      </fieldset>
      {asking && (
        <Confirm
          question={`Delete ${asking.loss}?`}
          consequence={`That is what lies beyond the new limit for “${label}”. It cannot be brought back, so export first what you need.`}
          verb="Delete and save"
          onConfirm={() => void save(asking.value).catch(refused)}
          onClose={() => setAsking(undefined)}
        />
      )}
    </Row>
  );
}

interface ControlProps {
  setting: Labelled;
  invalid: boolean;
  onChange: (value: SettingValue | null) => void;
  onRevert: () => void;
}

function Control(props: ControlProps): ReactNode {
  const { type, label, value, choices } = props.setting;
  if (type === 'boolean') return <Switch aria-label={label} checked={value === true} onChange={props.onChange} />;
  if (!choices) return <TextControl {...props} />;
  if (type === 'choice')
    return <Segments label={label} value={String(value)} options={verbatim(choices)} onChange={props.onChange} />;
  const chosen = Array.isArray(value) ? value : [];
  const toggle = (choice: string): void =>
    props.onChange(choices.filter((each) => chosen.includes(each) !== (each === choice)));
  return (
    <div className="row wrap ticks" role="group" aria-label={label}>
      {choices.map((choice) => (
        <label key={choice} className="row small">
          <input type="checkbox" checked={chosen.includes(choice)} onChange={() => toggle(choice)} />
          {choice}
        </label>
      ))}
    </div>
  );
}

/** Leaving does not save: a prompt can take the focus in the middle of a number. Escape drops the edit. */
function TextControl({ setting: { type, label, value }, invalid, onChange, onRevert }: ControlProps): ReactNode {
  const saved = Array.isArray(value) ? value.join(', ') : String(value ?? '');
  const [edit, setEdit] = useState<{ of: string; text: string }>();
  if (edit && edit.of !== saved) setEdit(undefined);
  const text = edit?.text ?? saved;

  const revert = (): void => {
    setEdit(undefined);
    onRevert();
  };
  const commit = (): void => {
    const typed = text.trim();
    if (typed === saved) revert();
    else if (typed === '') {
      setEdit(undefined);
      onChange(null);
    } else if (type === 'list') onChange(typed.split(/[\s,]+/).filter(Boolean));
    else onChange(type === 'number' && Number.isFinite(Number(typed)) ? Number(typed) : typed);
  };
  return (
    <>
      {text !== saved && (
        <Button look="primary" aria-label={`Save ${label}`} onClick={commit}>
          Save
        </Button>
      )}
      <input
        className={`input ${type}`}
        aria-label={label}
        aria-invalid={invalid}
        inputMode={type === 'number' ? 'numeric' : undefined}
        placeholder="Not set"
        spellCheck={false}
        value={text}
        onChange={(event) => setEdit({ of: saved, text: event.target.value })}
        onKeyDown={({ key }) => (key === 'Enter' ? commit() : key === 'Escape' && revert())}
      />
    </>
  );
}
