// What docs/tools.md says of each argument. It is kept out of the schemas, since agents pay for every token of those.
// An argument that is not here gets its schema's description, and a test fails if it has neither.

const WINDOW = "An id such as `w3`, or part of a title or an app's name";
const OVERWRITE = 'Replace an earlier file of the same kind';
const PATTERN = 'A regular expression that a name or value matches';

/** Arguments that mean the same in every tool that has them, unless the tool's own table says otherwise. */
const COMMON: Record<string, string> = {
  window: WINDOW,
  mark: 'An element that a reply has shown',
  name: 'An element by its name, label or drawn text',
  role: 'Only elements of this role',
  automation_id: 'An element by the id that its app gave it',
  near: "Picks among matches by a neighbour's text",
  nth: 'Picks among matches by place, from 1',
  boxes: "Add each element's place, as `@x,y,width,height`",
  cursor: 'The next page, from a reply that was cut short',
  button: 'The mouse button; `left` by default',
  modifiers: 'Keys to hold meanwhile, such as `ctrl` and `shift`',
  dry_run: 'Say what it would do and whether a person would be asked, and do nothing',
  overwrite: OVERWRITE,
};

const BY_TOOL: Record<string, Record<string, string>> = {
  observe: {
    mode: '`full` lists everything again, with no toolbar folded; `delta` only what changed since your last look',
    ocr: 'When to read text from pixels; `auto` does where the tree leaves something out',
  },
  find: { regex: PATTERN, class_name: "The toolkit's class of the element" },
  read: {
    range: "A table's cells, such as `A1:D20`",
    formulas: "Give a sheet's formulas in place of their results",
    lines: 'Only these lines of a text, such as `12-20`',
    selection: 'Only the selected text',
  },
  screenshot: {
    monitor: 'A whole monitor, from 0',
    mark: 'One element, with a small margin',
    image: 'An earlier image to crop; the region is then in its pixels',
    role: 'Number only the elements of this role',
    max_edge: 'The longest edge in pixels; 1,568 by default',
    save_path: "Also save a new PNG file. A relative path counts from the caller's folder.",
  },
  click: {
    count: '2 for a double click, 3 for a triple one',
    method: '`accessibility` invokes the element without the pointer',
  },
  type: {
    text: 'What to enter',
    replace: 'Change only this phrase of the text',
    before: 'Insert the text just before this phrase',
    after: 'Insert the text just after this phrase',
    cell: "A sheet's cell, such as `F900` or `Sheet2!A1`. Tabs and newlines fill a block.",
    append: "Add to the field's text, and do not replace it",
    method: '`keys` presses each key; `paste` goes through the clipboard and restores it',
    interval_ms: 'The pause between keys',
  },
  press: {
    keys: 'A key, a chord such as `ctrl+s`, or several with spaces between',
    repeat: 'How many times',
    hold: '`down` holds the keys until `up` or `finish`',
  },
  act: {
    action: 'What to ask of the element',
    value: 'The option for `select`, or the value for `set_value`',
    phrase: 'The text that `select` selects',
    lines: 'The lines that `select` selects, such as `12-20`',
  },
  scroll: {
    direction: 'Which way the view moves; `down` by default',
    amount: 'Notches of the wheel; 3 by default',
    until: 'Go on until this text shows',
  },
  drag: {
    to_mark: 'Drop on this element',
    to_name: 'Drop on the element of this name',
    to_x: 'Drop at this point, with `to_y`',
    to_y: 'Drop at this point, with `to_x`',
    to_window: 'The window to drop in, if it is another',
    via: 'Points to pass through, each with `x` and `y`',
    duration_ms: 'How long the move takes; 250 by default',
  },
  pointer: { action: '`down` holds the button until `up` or `finish`' },
  menu: { path: 'The items from the top down, with `>` between' },
  fill_form: { fields: 'The fields in order, each with its `name` and `value`' },
  wait: {
    for: 'What to wait for; by default `element` if one is named, else `stable`',
    regex: PATTERN,
    timeout_ms: 'The longest wait; 10,000 by default, and 1,000 for `time`',
  },
  batch: { steps: 'The calls in order, each with `tool` and `args`' },
  list_windows: { window: "Only those whose title or app's name holds this" },
  set_window: { action: 'Only `move` takes a region, of which any part may be left out' },
  launch_app: {
    command: "The program's name, or its path from `cwd` or else from the caller's folder",
    args: 'Its arguments, each passed as it is',
    cwd: "Its working folder, from the caller's. By default the home folder, or the caller's if an argument names a file there by a relative path",
    timeout_ms: 'How long to wait for its window; 30,000 by default',
  },
  write_clipboard: { text: 'What to put there', restore: 'Put back what was there before your first write' },
  desktop_info: {
    x: 'With `y`, a point to say what lies under',
    y: 'With `x`, a point to say what lies under',
    image: 'The screenshot in whose pixels the point is given',
  },
  find_image: {
    min_scale: 'The smallest size to try; 0.25 by default',
    max_scale: 'The largest size to try; 4 by default',
    threshold: 'The least score that counts as a match; 0.88 by default',
  },
  compare_images: { tolerance: 'How far a colour channel may differ unnoticed; 0 by default' },
  watch: { duration_ms: 'How long to watch; 2,000 by default' },
  recall: {
    name: "Part of the element's text",
    app: 'Only screens of apps whose name holds this',
    mark: 'An icon on the screen to teach or forget',
    teach: 'The name to give that icon',
    forget: 'Drop a name that was taught',
  },
  assert: { is: 'The state that must hold; `visible` by default', timeout_ms: 'How long to retry; 5,000 by default' },
  assert_visual: { description: 'What the picture should show' },
  baseline: {
    action: 'Save a picture, compare with one, or list the ids',
    id: "The baseline's name, which is also its file's",
    folder: 'Where baselines are kept; by default the `baselines` setting',
    timeout_ms: 'How long to wait for a still or matching picture; 2,000 by default',
  },
  record: { action: 'Begin, end, or write a recording as a test', path: "The recording's file" },
  replay: { path: "The recording's file", keep_going: 'Carry on after a failure' },
  list_processes: { pid: 'Only this process' },
  kill_process: {
    pid: "The process's id",
    process: "The process's whole name",
    force: 'Kill it at once, with no chance to tidy up',
  },
};

export function argumentNote(tool: string, name: string, described: string | undefined): string | undefined {
  return BY_TOOL[tool]?.[name] ?? described ?? COMMON[name];
}
