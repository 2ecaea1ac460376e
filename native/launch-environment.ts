/** What makes GTK, Qt, Chromium and Firefox publish an accessibility tree. Windows' toolkits ignore them. */
export const ACCESSIBILITY_VARIABLES = {
  ACCESSIBILITY_ENABLED: '1',
  GNOME_ACCESSIBILITY: '1',
  NO_AT_BRIDGE: '0',
  GTK_A11Y: 'atspi',
  QT_ACCESSIBILITY: '1',
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
} as const;

/** Deskhand's settings and credentials, and what would turn another Electron app into plain Node. */
const PRIVATE_VARIABLE = /^(DESKHAND_.*|ELECTRON_RUN_AS_NODE|NODE_CHANNEL_.*)$/i;

const IMAGE_VARIABLES = ['APPIMAGE', 'APPDIR', 'ARGV0', 'OWD'];

/** Less what an AppImage's launcher has added: its libraries break other programs, and go away with it. */
export function withoutAppImage(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const isInImage = (path: string): boolean =>
    /^\/.*\/\.mount_/.test(path) || (!!env.APPIMAGE && !!env.APPDIR && `${path}/`.startsWith(`${env.APPDIR}/`));
  const entries = Object.entries(env).flatMap(([name, value = '']): [string, string][] => {
    const kept = value.split(':').filter((path) => !isInImage(path));
    return (env.APPIMAGE && IMAGE_VARIABLES.includes(name)) || kept.length === 0 ? [] : [[name, kept.join(':')]];
  });
  return Object.fromEntries(entries);
}

/** The environment for an app that an agent launches. */
export function launchEnvironment(inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(withoutAppImage(inherited)).filter(([name]) => !PRIVATE_VARIABLE.test(name));
  return { ...Object.fromEntries(kept), ...ACCESSIBILITY_VARIABLES };
}
