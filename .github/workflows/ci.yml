name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    # The set-up scripts and the desktop tests are written for Debian's packages.
    container: node:22-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - run: npm test
      - run: npm run typecheck
      - run: npm run lint

  wine:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    container:
      image: node:22-bookworm
      # Wine runs in a chroot with mounts of its own.
      options: --privileged
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: npm run setup -- --tests
      - run: npm run test:abi
      - run: npm run test:windows

  windows:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      # The fixtures need the UI Automation headers of mingw-w64 12.
      - uses: msys2/setup-msys2@v2
        id: msys2
        with:
          msystem: UCRT64
          install: mingw-w64-ucrt-x86_64-gcc
      - name: Put gcc on the PATH
        env:
          MSYS2: ${{ steps.msys2.outputs.msys2-location }}
        run: Add-Content $env:GITHUB_PATH "$env:MSYS2\ucrt64\bin"
      - name: Make room for the test windows
        run: Set-DisplayResolution -Width 1920 -Height 1080 -Force
      - name: Install an OCR language, which Windows Server lacks
        shell: powershell
        run: Add-WindowsCapability -Online -Name 'Language.OCR~~~en-US~0.0.1.0'
      - run: npm ci
      - run: npm run test:windows
      - name: Self-test under Node
        if: ${{ !cancelled() }}
        run: node dist/cli.js selftest --yes --out selftest.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: selftest-node-${{ matrix.os }}
          path: selftest.json

  app:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - name: Let Chromium make its sandbox
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run test:electron
      - run: npm run dist
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: installers-${{ runner.os }}
          if-no-files-found: error
          path: |
            release/*.exe
            release/*.AppImage
            release/*.deb
      - name: Self-test in the built app
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        run: |
          Set-DisplayResolution -Width 1920 -Height 1080 -Force
          release\win-unpacked\bin\deskhand.cmd selftest --yes --out selftest.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        with:
          name: selftest-app-${{ matrix.os }}
          path: selftest.json
