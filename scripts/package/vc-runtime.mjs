// ONNX Runtime needs Microsoft's Visual C++ runtime, which a fresh Windows lacks. Its DLLs may be shipped beside it.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const RUNTIME_DLL = /\b(?:msvcp|vcruntime)140\w*\.dll/gi;
const FETCHED = fileURLToPath(new URL('../../.cache/vc-runtime', import.meta.url));

/** The runtime's DLLs that the programs in a folder import. */
export function runtimeNeededIn(folder) {
  const imports = readdirSync(folder).flatMap(
    (file) => readFileSync(join(folder, file), 'latin1').match(RUNTIME_DLL) ?? [],
  );
  return [...new Set(imports.map((name) => name.toLowerCase()))];
}

function runtimeFolder() {
  if (process.env.VC_RUNTIME_DIR) return process.env.VC_RUNTIME_DIR;
  if (process.platform === 'win32') return join(process.env.SystemRoot, 'System32');
  const create = ['create', '--yes', '--quiet', '--platform', 'win-64', '-c', 'conda-forge', '-p', FETCHED];
  if (!existsSync(FETCHED)) spawnSync('micromamba', [...create, '--no-deps', 'vc14_runtime'], { stdio: 'inherit' });
  return FETCHED;
}

export function addRuntimeTo(folder) {
  const source = runtimeFolder();
  for (const name of runtimeNeededIn(folder)) {
    if (!existsSync(join(source, name))) {
      const ways =
        "Set VC_RUNTIME_DIR to a folder that holds Visual C++'s redistributable DLLs, or install micromamba.";
      throw new Error(`There is no ${name} in ${source}. ${ways}`);
    }
    copyFileSync(join(source, name), join(folder, name));
  }
}
