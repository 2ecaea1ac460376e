import { type ReactNode, type SubmitEvent, useState } from 'react';
import type { PolicyLists, PolicyView } from '../../../main/supervision/supervisor/api.js';
import { Button } from '../../design/controls.js';
import { Icon } from '../../design/Icon.js';
import { Badge, Card } from '../../design/surfaces.js';
import { useAction } from '../toasts.js';

const LISTS: [name: keyof PolicyLists, title: string, meaning: string, entry: string][] = [
  ['risky_controls', 'Risky controls', 'Pressing a control with one of these in its name', 'word'],
  ['closing_shortcuts', 'Closing shortcuts', 'Pressing one of these shortcuts', 'shortcut'],
  ['terminals', 'Terminals', 'The first input to one of these apps', 'terminal'],
  ['password_managers', 'Password managers', 'The first input to one of these apps', 'password manager'],
];

export function Lists({
  policy,
  save,
}: {
  policy: PolicyView;
  save: (lists: PolicyLists) => Promise<void>;
}): ReactNode {
  return (
    <Card title="What else asks first" hint="An action is judged by its effect, not only by its tool.">
      <div className="items">
        {LISTS.map(([name, title, meaning, entry]) => (
          <details key={name} className="word-list">
            <summary className="item">
              <Icon name="right" size={14} />
              <span className="grow">
                <strong>{title}</strong> <span className="soft small">{meaning}</span>
              </span>
              <Badge>{policy.lists[name].length}</Badge>
            </summary>
            <Words
              words={policy.lists[name]}
              defaults={policy.defaultLists[name]}
              entry={entry}
              save={(words) => save({ ...policy.lists, [name]: words })}
            />
          </details>
        ))}
      </div>
    </Card>
  );
}

interface WordsProps {
  words: string[];
  defaults: string[];
  /** What one of them is called. */
  entry: string;
  save: (words: string[]) => Promise<void>;
}

function Words({ words, defaults, entry, save }: WordsProps): ReactNode {
  const [typed, setTyped] = useState('');
  const { busy, run } = useAction();
  const word = typed.trim();
  const add = (event: SubmitEvent): void => {
    event.preventDefault();
    if (word) run(() => save([...new Set([...words, word])]).then(() => setTyped('')));
  };
  return (
    <div className="stack">
      <ul className="chips">
        {words.map((each) => (
          <li key={each}>
            <bdi className="clip">{each}</bdi>
            <button
              type="button"
              aria-label={`Remove ${each}`}
              onClick={() => !busy && run(() => save(words.filter((other) => other !== each)))}
            >
              <Icon name="close" size={12} />
            </button>
          </li>
        ))}
      </ul>
      <form className="row wrap" onSubmit={add}>
        <input
          className="input"
          aria-label={`Another ${entry}`}
          placeholder={`Another ${entry}`}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" disabled={!word}>
          Add
        </Button>
        {JSON.stringify(words) !== JSON.stringify(defaults) && (
          <Button look="quiet" icon="undo" onClick={() => run(() => save(defaults))}>
            Restore defaults
          </Button>
        )}
      </form>
    </div>
  );
}
