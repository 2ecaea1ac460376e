import { createRoot } from 'react-dom/client';
import '../design/base.css';
import './console.css';
import { CONSOLE_TITLE } from '../../main/supervision/supervisor/protocol.js';
import { followAddress } from '../design/address.js';
import { bridgeOf } from '../supervisor/bridge.js';
import { Feed } from '../supervisor/feed.js';
import { httpTransport } from '../supervisor/http-transport.js';
import { bridgeTransport } from '../supervisor/transport.js';
import { Console } from './Console.js';
import { ServiceContext } from './service.js';
import { applyTheme, savedTheme } from './theme.js';

const TAG_BYTES = 3;

const bridge = bridgeOf('console');
const tag = Array.from(crypto.getRandomValues(new Uint8Array(TAG_BYTES)), (byte) =>
  byte.toString(16).padStart(2, '0'),
).join('');
const transport = bridge ? bridgeTransport(bridge) : httpTransport(tag);
const feed = new Feed();

// Agents are kept out of a browser's window by this title, so nothing changes it again.
if (!bridge) document.title = `${CONSOLE_TITLE} · ${tag}`;
applyTheme(savedTheme());
followAddress();
transport.connect(feed.receive);
createRoot(document.getElementById('root')!).render(
  <ServiceContext value={{ ...transport, feed }}>
    <Console />
  </ServiceContext>,
);
