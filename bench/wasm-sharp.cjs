// When preloaded, it makes sharp take its WebAssembly build from the peers' folder, as the Linux app's does.
const Module = process.getBuiltinModule('node:module');

const resolve = Module._resolveFilename;
Module._resolveFilename = function (request, ...rest) {
  if (request.startsWith('@img/sharp-linux')) throw Object.assign(new Error(request), { code: 'MODULE_NOT_FOUND' });
  if (!request.startsWith('@img/sharp-wasm32')) return resolve.call(this, request, ...rest);
  return resolve.call(this, request, rest[0], false, { paths: [process.env.BENCH_PEERS] });
};
