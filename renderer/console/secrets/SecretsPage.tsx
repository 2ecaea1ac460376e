import { type ReactNode, useState } from 'react';
import type { SecretInfo } from '../../../main/secrets/secret-store.js';
import type { SupervisorApi } from '../../../main/supervision/supervisor/api.js';
import { Button } from '../../design/controls.js';
import { Badge, Card, Empty, Notice } from '../../design/surfaces.js';
import { Answered } from '../Answered.js';
import { ConfirmButton } from '../Confirm.js';
import { useQuery, useService } from '../service.js';
import { SecretDialog } from './SecretDialog.js';

const askSecrets = (api: SupervisorApi): Promise<SecretInfo[]> => api.secrets();

export function SecretsPage(): ReactNode {
  const { api } = useService();
  const query = useQuery(askSecrets);
  const [adding, setAdding] = useState(false);

  async function remove(name: string): Promise<string> {
    await api.removeSecret({ name }).finally(query.reload);
    return `Removed ${name}.`;
  }
  function close(): void {
    setAdding(false);
    query.reload();
  }

  const add = (
    <Button look="primary" icon="plus" onClick={() => setAdding(true)}>
      Add secret
    </Button>
  );
  return (
    <div className="stack column">
      {query.data?.some(({ keptIn }) => keptIn === 'file') && (
        <Notice tone="warning">
          No store for passwords was found, so values are in an unencrypted file that you alone can read.
        </Notice>
      )}
      <Card title="Stored secrets" hint="An agent types one by its name, and is never shown the value." actions={add}>
        <Answered query={query} what="the secrets">
          {(all) =>
            all.length === 0 ? (
              <Empty icon="lock" title="No secrets yet">
                Add a password, so that an agent can sign in to one app or site without it reaching a model.
              </Empty>
            ) : (
              <ul className="items">
                {all.map(({ name, boundTo, keptIn }) => (
                  <li key={name} className="item">
                    <div className="grow">
                      <strong>{name}</strong>
                      <p className="soft">For {boundTo}</p>
                    </div>
                    <Badge tone={keptIn === 'file' ? 'warning' : 'good'}>
                      {keptIn === 'file' ? 'in a file' : "in the system's store"}
                    </Badge>
                    <ConfirmButton
                      question={`Remove ${name}?`}
                      consequence="Its value is forgotten, and recordings that name it will fail."
                      verb="Remove"
                      work={() => remove(name)}
                    />
                  </li>
                ))}
              </ul>
            )
          }
        </Answered>
      </Card>
      {adding && <SecretDialog taken={query.data?.map(({ name }) => name) ?? []} onClose={close} />}
    </div>
  );
}
