// The one process that Windows elevates. Its arguments are the pipe's name, the service's process id and its user.
import { dirname, join } from 'node:path';
import { forkBroker } from '../../../broker/broker.js';
import { keepBrokers } from '../../../broker/keeper.js';
import { shell32 } from '../api/elevation.tables.js';
import { acceptOnly } from './private-pipe.js';

const CONNECT_MS = 20_000;

const [, script = '', name = '', pid, sid = ''] = process.argv;
const pipe = await acceptOnly(name, { sid, pid: Number(pid) }, CONNECT_MS);
// Neither the script nor the environment is the service's to choose.
const broker = join(dirname(script), 'broker.js');
await keepBrokers(pipe, shell32.IsUserAnAdmin() !== 0, (log) => forkBroker(broker, process.env, log));
process.exit(0);
