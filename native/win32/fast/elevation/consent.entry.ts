// Raises Windows' consent prompt for the keeper. It sends a message only on failure, and then waits to be ended.
import { ownSid, runElevated } from './consent.js';

// An orderly exit would wait for the thread that waits for the keeper.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// Where no prompt is needed the keeper inherits this environment, and Electron as Node would refuse its flag.
delete process.env.ELECTRON_RUN_AS_NODE;
try {
  await runElevated(process.execPath, [...process.argv.slice(2), ownSid()]);
  process.send?.('The elevated process ended before it had connected.');
} catch (error) {
  process.send?.((error as Error).message);
}
