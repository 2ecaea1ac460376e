// The numbers of the requests and events that are used, by interface.
export const DISPLAY_ID = 1;
export const Display = { sync: 0, getRegistry: 1, on: { error: 0, deleteId: 1 } };
export const Registry = { bind: 0, on: { global: 0, globalRemove: 1 } };
export const Output = { name: 'wl_output', version: 4, release: 0, on: { name: 4 } };
export const Seat = { name: 'wl_seat', version: 1 };
export const Shm = { name: 'wl_shm', version: 1, createPool: 0 };
export const ShmPool = { createBuffer: 0, destroy: 1 };
export const ShmBuffer = { destroy: 0 };

export const Screencopy = { name: 'zwlr_screencopy_manager_v1', version: 2, captureOutput: 0 };
export const CopyFrame = {
  copy: 0,
  destroy: 1,
  copyWithDamage: 2,
  on: { buffer: 0, flags: 1, ready: 2, failed: 3, damage: 4 },
};

export const Pointers = { name: 'zwlr_virtual_pointer_manager_v1', version: 1, create: 0 };
export const Pointer = { motionAbsolute: 1, button: 2, frame: 4, axisSource: 5, axisStop: 6, axisDiscrete: 7 };
export const Keyboards = { name: 'zwp_virtual_keyboard_manager_v1', version: 1, create: 0 };
export const Keyboard = { keymap: 0, key: 1, modifiers: 2 };

export const DataControl = { name: 'zwlr_data_control_manager_v1', version: 2, createSource: 0, getDevice: 1 };
export const DataDevice = { set: { clipboard: 0, primary: 2 }, on: { offer: 0, clipboard: 1, primary: 3 } };
export const DataSource = { offer: 0, destroy: 1, on: { send: 0, cancelled: 1 } };
export const DataOffer = { receive: 0, destroy: 1 };
