# Run through `npm run dist`, which first gathers each platform's own modules and names that folder as the app.
appId: app.deskhand.Deskhand
productName: Deskhand
copyright: The Deskhand authors
artifactName: ${productName}-${version}-${arch}.${ext}
publish: null

toolsets:
  # Its runtime is static. The default one needs libfuse2, which Ubuntu 24.04 does not install.
  appimage: 1.0.3

directories:
  output: release
  buildResources: scripts/package

# In package.json, `main` is the library.
extraMetadata:
  main: dist/shell.js
  desktopName: deskhand-tray.desktop
  # A deb cannot be built without one.
  homepage: file:///opt/Deskhand/resources/app/docs/tray-app.md

files:
  - dist
  - '!dist/types'
  - resources
  - '!resources/bin'
  - LICENSE
  - docs
  - THIRD-PARTY-NOTICES.md
  - '!**/*.map'
  - '!**/*.d.{ts,mts,cts}'

# Brokers, workers, native libraries and models are all opened by path, which an archive would break.
asar: false
# Every native module is Node-API, so the same binaries run under Node and Electron.
npmRebuild: false
electronLanguages: en-US

electronFuses:
  # The shim and the brokers are this executable, run as Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false

win:
  target: nsis
  icon: resources/icons/icon.ico
  extraFiles:
    - from: resources/bin/deskhand.cmd
      to: bin/deskhand.cmd

nsis:
  # For one user and without elevation, in %LOCALAPPDATA%\Programs\deskhand, where the shim looks for it.
  oneClick: true
  perMachine: false
  artifactName: ${productName}-Setup-${version}.${ext}
  include: scripts/package/installer.nsh

linux:
  target: [AppImage, deb]
  icon: resources/icons/icon.png
  executableName: deskhand-tray
  executableArgs: [--ozone-platform=x11]
  category: Utility
  synopsis: Supervised desktop control for AI agents
  maintainer: The Deskhand authors
  extraFiles:
    - from: resources/bin/deskhand
      to: bin/deskhand

deb:
  depends:
    [
      libgtk-3-0,
      libnotify4,
      libnss3,
      libgbm1,
      'libasound2t64 | libasound2',
      libxcb1,
      libxkbcommon0,
      at-spi2-core,
      xdg-utils,
    ]
  fpm: [resources/bin/deskhand=/usr/bin/deskhand]
