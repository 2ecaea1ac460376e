// The entry for GNOME 43 and 44, which load a script. The rest is modules for every version.
// eslint-disable-next-line @typescript-eslint/no-unused-vars -- The Shell calls it.
function init({ dir }) {
  let started;
  return {
    enable() {
      const shell = { main: imports.ui.main, keyboards: imports.misc.keyboardManager };
      started = import(dir.get_child('server.js').get_uri()).then(({ serve }) => serve(shell));
      started.catch(logError);
    },
    disable() {
      started.then((stop) => stop());
    },
  };
}
