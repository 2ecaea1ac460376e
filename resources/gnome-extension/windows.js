import Clutter from 'gi://Clutter';
import Meta from 'gi://Meta';
import St from 'gi://St';
import { plainRect, Refusal } from './calls.js';

const { WindowType: Type } = Meta;
const KINDS = new Map([
  ...[Type.DIALOG, Type.MODAL_DIALOG].map((type) => [type, 'dialog']),
  ...[Type.DROPDOWN_MENU, Type.POPUP_MENU, Type.COMBO, Type.OVERRIDE_OTHER].map((type) => [type, 'menu']),
  [Type.TOOLTIP, 'tooltip'],
  [Type.DND, 'tooltip'],
  [Type.NOTIFICATION, 'notification'],
  [Type.DOCK, 'panel'],
  [Type.DESKTOP, 'desktop'],
]);

const handleOf = (window) => String(window.get_stable_sequence());
const kindOf = (window) => KINDS.get(window.window_type) ?? (window.get_transient_for() ? 'dialog' : 'normal');
/** Topmost first. */
const allWindows = () =>
  global
    .get_window_actors()
    .filter((actor) => !actor.is_destroyed())
    .map((actor) => actor.meta_window)
    .filter((window) => window.get_frame_rect().width > 0)
    .reverse();

function windowOf(handle) {
  const found = allWindows().find((window) => handleOf(window) === handle);
  if (!found) throw new Refusal('stale', 'The window has closed.');
  return found;
}

function stateOf(window) {
  if (window.minimized) return 'minimized';
  if (!window.located_on_workspace(global.workspace_manager.get_active_workspace())) return 'elsewhere';
  return window.is_fullscreen() || window.get_maximized() === Meta.MaximizeFlags.BOTH ? 'maximized' : 'normal';
}

/** A submenu's parent is its menu. */
function ownerOf(window) {
  let owner = window.get_transient_for();
  while (owner && kindOf(owner) === 'menu') owner = owner.get_transient_for();
  return owner ?? undefined;
}

function unmaximize(window) {
  if (window.is_fullscreen()) window.unmake_fullscreen();
  if (window.get_maximized()) window.unmaximize(Meta.MaximizeFlags.BOTH);
}

/** It shows every window small and out of its place, so it counts as a panel over them all. */
function overview() {
  const bounds = { x: 0, y: 0, width: global.stage.width, height: global.stage.height };
  const names = { handle: 'overview', pid: 0, className: 'gnome-shell', title: 'Activities overview' };
  return {
    ...names,
    kind: 'panel',
    state: 'normal',
    bounds,
    buffer: bounds,
    appScale: 1,
    modal: false,
    focused: false,
  };
}

export function windowMethods(main) {
  // Without fractional scaling the stage counts in physical pixels, and the Shell scales its own theme.
  const isPhysical = () => St.ThemeContext.get_for_stage(global.stage).scale_factor > 1;
  const stageScale = () =>
    isPhysical() ? 1 : Math.max(...main.layoutManager.monitors.map((each) => each.geometry_scale));
  const scaleOn = (index) => (isPhysical() ? (main.layoutManager.monitors[index]?.geometry_scale ?? 1) : stageScale());

  return {
    screens: () => ({
      scale: stageScale(),
      monitors: main.layoutManager.monitors
        .map((monitor, index) => ({
          name: `monitor ${index}`,
          bounds: plainRect(monitor),
          workArea: plainRect(main.layoutManager.getWorkAreaForMonitor(index)),
          scale: scaleOn(index),
          primary: index === main.layoutManager.primaryIndex,
        }))
        .sort((a, b) => b.primary - a.primary || a.bounds.x - b.bounds.x),
    }),

    windows() {
      // The overview and the Shell's own dialogs and menus take the keyboard from every window.
      const focus = main.modalCount > 0 ? null : global.display.focus_window;
      const focused = focus && kindOf(focus) === 'menu' ? ownerOf(focus) : focus;
      const listed = allWindows().map((window) => {
        const owner = ownerOf(window);
        return {
          handle: handleOf(window),
          pid: Math.max(0, window.get_pid()),
          className: window.get_wm_class() ?? '',
          title: window.get_title() ?? '',
          kind: kindOf(window),
          state: stateOf(window),
          bounds: plainRect(window.get_frame_rect()),
          buffer: plainRect(window.get_buffer_rect()),
          appScale: scaleOn(window.get_monitor()),
          owner: owner && handleOf(owner),
          modal: window.window_type === Type.MODAL_DIALOG,
          focused: window === focused,
        };
      });
      return main.overview.visible ? [overview(), ...listed] : listed;
    },

    windowAt({ x, y }) {
      if (main.modalCount > 0) return null;
      let actor = global.stage.get_actor_at_pos(Clutter.PickMode.REACTIVE, x, y);
      while (actor && !(actor instanceof Meta.WindowActor)) actor = actor.get_parent();
      return actor && handleOf(actor.meta_window);
    },

    pointer() {
      const [x, y] = global.get_pointer();
      return { x, y };
    },

    focus: (handle) => main.activateWindow(windowOf(handle), global.display.get_current_time_roundtrip()),
    close: (handle) => windowOf(handle).delete(global.display.get_current_time_roundtrip()),

    setState(handle, state) {
      const window = windowOf(handle);
      if (state === 'minimized') return window.minimize();
      window.unminimize();
      return state === 'maximized' ? window.maximize(Meta.MaximizeFlags.BOTH) : unmaximize(window);
    },

    setBounds(handle, { x, y, width, height }) {
      const window = windowOf(handle);
      unmaximize(window);
      // A new size takes effect only once the app has drawn it, which it need not do for a move alone.
      window.move_frame(true, x, y);
      window.move_resize_frame(true, x, y, width, height);
    },
  };
}
