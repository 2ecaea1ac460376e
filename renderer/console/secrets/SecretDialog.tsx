import { type ComponentProps, type ReactNode, type SubmitEvent, useState } from 'react';
import { messageOf } from '../../../main/core/errors.js';
import { Button, Segments } from '../../design/controls.js';
import { Dialog } from '../../design/Dialog.js';
import { Notice } from '../../design/surfaces.js';
import { useService } from '../service.js';

const KINDS = [
  ['origin', 'A site'],
  ['app', 'An app'],
  ['title', 'A window'],
] as const;

/** Each field's label and example. */
const WORDS = {
  origin: ['Origin', 'https://example.com'],
  app: ['App', 'thunderbird'],
  title: ['Window title', 'Sign in to *'],
} as const;

export function SecretDialog({ taken, onClose }: { taken: string[]; onClose: () => void }): ReactNode {
  const { api } = useService();
  const [kind, setKind] = useState<keyof typeof WORDS>('origin');
  const [draft, setDraft] = useState({ name: '', value: '', origin: '', app: '', title: '' });
  const [problem, setProblem] = useState<string>();
  const name = draft.name.trim();

  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    api
      .setSecret({ name, value: draft.value, [kind]: draft[kind] })
      .then(onClose, (error: unknown) => setProblem(messageOf(error)));
  };
  const field = (key: keyof typeof draft, label: string, more: ComponentProps<'input'>): ReactNode => (
    <label className="field">
      {label}
      <input
        className="input"
        required
        autoComplete="off"
        spellCheck={false}
        value={draft[key]}
        onChange={(event) => setDraft({ ...draft, [key]: event.target.value })}
        {...more}
      />
    </label>
  );

  return (
    <Dialog aria-label="Add secret" onCancel={onClose}>
      <form className="dialog-body stack" onSubmit={submit}>
        <h2>Add secret</h2>
        {field('name', 'Name', { placeholder: 'mail', ...{ 'data-first': true } })}
        {field('value', 'Value', { type: 'password' })}
        <div className="field">
          <Segments label="Where it may be typed" value={kind} options={KINDS} onChange={setKind} />
        </div>
        {field(kind, WORDS[kind][0], { placeholder: WORDS[kind][1] })}
        <p className="soft small">It is typed only into a password field there. In a browser only the origin counts.</p>
        {problem && <Notice tone="danger">{problem}</Notice>}
        <div className="row dialog-buttons">
          <Button onClick={onClose}>Cancel</Button>
          <Button look="primary" type="submit">
            {taken.includes(name) ? 'Replace secret' : 'Save secret'}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
