import { type ReactNode, useState } from 'react';
import type { ConnectionInfo, SupervisorApi } from '../../../main/supervision/supervisor/api.js';
import { Button, Segments } from '../../design/controls.js';
import { Snippet } from '../../design/Snippet.js';
import { Badge, Card, Emblem, Notice } from '../../design/surfaces.js';
import { useKnown } from '../../supervisor/feed.js';
import { Answered } from '../Answered.js';
import { ConfirmButton } from '../Confirm.js';
import { useQuery, useService } from '../service.js';
import { useAction } from '../toasts.js';
import './connect.css';

const STEPS = [
  ['Connect a client', 'One click adds Deskhand to its configuration, and keeps a backup.'],
  ['Restart it, and ask', 'Try: “Open the calculator and multiply 17 by 23.”'],
  ['Watch, and decide', 'You see what it sees. It asks before anything risky, and you can pause it.'],
];
const TRANSPORTS = [
  ['stdio', 'Stdio'],
  ['http', 'HTTP'],
] as const;
const MASK = '•'.repeat(24);

const askConnection = (api: SupervisorApi): Promise<ConnectionInfo> => api.connection();

export function ConnectPage(): ReactNode {
  const query = useQuery(askConnection);
  const [present] = useKnown(useService().feed, 'clients');
  return (
    <div className="stack column">
      <section className="card welcome">
        <h2>Give your agent a pair of hands</h2>
        <ol>
          {STEPS.map(([title, words], index) => (
            <li key={title}>
              <Emblem tone="good">{index + 1}</Emblem>
              <div>
                <h3>{title}</h3>
                <p className="soft small">{words}</p>
              </div>
            </li>
          ))}
        </ol>
      </section>
      {present && (
        <Notice tone="good" actions={<a href="#live">Watch it work</a>}>
          <bdi>{present.name}</bdi> is connected.
        </Notice>
      )}
      <Answered query={query} what="the clients">
        {(connection) => (
          <>
            {connection.clients.length > 0 && (
              <Card title="Clients">
                <ul className="items">
                  {connection.clients.map((client) => (
                    <KnownClient key={client.id} client={client} onChanged={query.reload} />
                  ))}
                </ul>
              </Card>
            )}
            <AnyClient connection={connection} onChanged={query.reload} />
          </>
        )}
      </Answered>
    </div>
  );
}

function KnownClient({
  client,
  onChanged,
}: {
  client: ConnectionInfo['clients'][number];
  onChanged: () => void;
}): ReactNode {
  const { api } = useService();
  const { busy, run } = useAction();
  const [shown, setShown] = useState(false);
  const { id, name, file, snippet, connected, missing } = client;
  const action = (verb: 'Connect' | 'Repair' | 'Remove'): ReactNode => {
    const work = async (): Promise<string> => {
      const { message } = await api.connectClient({ id, remove: verb === 'Remove' });
      onChanged();
      return message;
    };
    return (
      <Button
        look={verb === 'Repair' ? 'primary' : 'plain'}
        aria-label={`${verb} ${name}`}
        disabled={busy}
        // The second half of a double click lands on the button that undoes the first.
        onClick={({ detail: clicks }) => clicks <= 1 && run(work)}
      >
        {verb}
      </Button>
    );
  };
  return (
    <li className="known-client">
      <div className="item">
        <div className="grow">
          <div className="row">
            <strong>{name}</strong>{' '}
            {connected && <Badge tone={missing ? 'danger' : 'good'}>{missing ? 'Broken' : 'Configured'}</Badge>}
          </div>
          <p className="soft small clip" title={file}>
            {file}
          </p>
          {missing && (
            <p className="small">
              It starts <code>{missing}</code>, which is gone.
            </p>
          )}
        </div>
        <Button
          look="quiet"
          icon={shown ? 'down' : 'right'}
          aria-label={`Snippet for ${name}`}
          aria-expanded={shown}
          onClick={() => setShown(!shown)}
        >
          Snippet
        </Button>
        {missing && action('Repair')}
        {action(connected ? 'Remove' : 'Connect')}
      </div>
      {shown && <Snippet text={snippet} name={`the snippet for ${name}`} />}
    </li>
  );
}

function AnyClient({ connection, onChanged }: { connection: ConnectionInfo; onChanged: () => void }): ReactNode {
  const { api } = useService();
  const [transport, setTransport] = useState<'stdio' | 'http'>('stdio');
  const [revealed, setRevealed] = useState(false);
  const rotate = async (): Promise<string> => {
    await api.rotateToken();
    onChanged();
    return 'The old token no longer works.';
  };
  const header = (token: string): string => `Authorization: Bearer ${token}`;
  return (
    <Card
      title="Any other MCP client"
      actions={<Segments label="Transport" value={transport} options={TRANSPORTS} onChange={setTransport} />}
    >
      {transport === 'stdio' ? (
        <div className="card-body stack">
          <p className="soft small">This starts Deskhand when it is needed, and puts no token in a file.</p>
          <Snippet
            text={JSON.stringify({ mcpServers: { deskhand: connection.stdio } }, null, 2)}
            name="the configuration"
          />
        </div>
      ) : (
        <div className="card-body stack">
          <p className="soft small">
            Streamable HTTP, with this header. The token lets an agent call tools, and opens nothing in this console.
          </p>
          <Snippet text={connection.url} name="the address" />
          <Snippet
            text={header(connection.token)}
            shown={header(revealed ? connection.token : MASK)}
            name="the header"
          />
          <div className="row">
            <Button onClick={() => setRevealed(!revealed)}>{revealed ? 'Hide token' : 'Show token'}</Button>
            <ConfirmButton
              verb="Replace token"
              question="Replace the token?"
              consequence="Every client that connects over HTTP is refused until you give it the new one."
              work={rotate}
            />
          </div>
        </div>
      )}
    </Card>
  );
}
