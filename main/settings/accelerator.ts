const SHIFT = 'shift';
const MODIFIER = /^(command|cmd|control|ctrl|commandorcontrol|cmdorctrl|alt|option|altgr|shift|super|meta)$/;
/** Keys that type nothing, and so may be taken from every app by themselves. */
const SPARE_KEY =
  /^(f([1-9]|1\d|2[0-4])|(caps|num|scroll)lock|printscreen|volume(up|down|mute)|media(nexttrack|previoustrack|stop|playpause))$/;
const TYPING_KEY =
  /^([!-~]|plus|space|tab|backspace|delete|insert|return|enter|up|down|left|right|home|end|page(up|down)|esc(ape)?|num(\d|dec|add|sub|mult|div))$/;

/** Whether Electron takes it as a global shortcut, and ordinary typing would not press it. */
export function isHotkey(text: string): boolean {
  const parts = text.split('+').map((part) => part.trim().toLowerCase());
  const [key = '', ...more] = parts.filter((part) => !MODIFIER.test(part));
  const commands = parts.some((part) => MODIFIER.test(part) && part !== SHIFT);
  return more.length === 0 && (SPARE_KEY.test(key) || (commands && TYPING_KEY.test(key)));
}
