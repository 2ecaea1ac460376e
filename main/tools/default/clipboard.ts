import { writeText } from '../../action/keyboard/write-clipboard.js';
import { ToolError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { cut, plural, quote } from '../../core/text.js';
import { decode } from '../../perception/pictures.js';
import { sendShot } from '../images.js';
import * as shape from '../shapes.js';
import { defineTool } from '../tool.js';

export const readClipboard = defineTool({
  name: 'read_clipboard',
  description: "Read the clipboard's text or image.",
  effect: 'read',
  input: { cursor: shape.cursor },
  logged: ['cursor'],
  async run({ cursor }, call): Promise<void> {
    const { actor, reply } = call;
    await actor.gate.permit({ kind: 'clipboard', access: 'read' });
    const content = await actor.clipboard.run(actor.deadline, () => actor.display.readClipboard());
    if (content.secret)
      throw new ToolError('denied', 'A password manager has marked what is on the clipboard as secret.');
    // Whole, since a page could end inside a secret.
    const { text, image } = call.services.redactor.data(content, 'agent');
    if (!text && !image) return reply.line('The clipboard holds no text or image.');
    if (image) await sendShot(call, { frame: await decode(image, LIMITS.imagePixels) }, {});
    if (!text) return;
    const start = Number(cursor ?? 0);
    let page = cut(text.slice(start), reply.room);
    while (quote(page).length > reply.room) page = cut(page, Math.floor(page.length * 0.9));
    reply.line(quote(page));
    reply.data.text = page;
    const next = start + page.length;
    if (next >= text.length) return;
    reply.data.cursor = String(next);
    reply.line(`${plural(text.length - next, 'more character')}: read_clipboard with cursor "${next}"`);
  },
});

export const writeClipboard = defineTool({
  name: 'write_clipboard',
  description: 'Put text on the clipboard, or restore what was there before your first write.',
  effect: 'input',
  input: { text: shape.text.optional(), restore: shape.flag },
  recorded: { keepsWindow: () => true, writesClipboard: true },
  async run({ text, restore }, { actor, reply }): Promise<void> {
    if ((text === undefined) === !restore) throw new ToolError('invalid_argument', 'Pass either text or restore.');
    reply.line((await writeText(actor, text)).did);
  },
});
