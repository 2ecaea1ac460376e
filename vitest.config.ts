import { defineConfig } from 'vitest/config';

/** A project is a folder of tests. Those with a desktop run a file at a time, so that apps get the CPU. */
function project(name: string, timeout: number) {
  const include = [`tests/${name}/**/*.test.{ts,tsx}`];
  return { test: { name, include, testTimeout: timeout, hookTimeout: timeout, fileParallelism: name === 'unit' } };
}

export default defineConfig({
  cacheDir: '.cache/vite',
  test: {
    projects: [
      project('unit', 30_000),
      project('desktop', 120_000),
      project('tasks', 180_000),
      project('apps', 180_000),
      project('wayland', 180_000),
      project('windows', 180_000),
      project('abi', 180_000),
      project('package', 600_000),
      project('electron', 120_000),
    ],
  },
});
