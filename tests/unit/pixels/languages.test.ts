import { afterAll, describe, expect, test } from 'vitest';
import { withDeadline } from '../../../main/core/deadline.js';
import { bitmapOf } from '../../../main/perception/imaging/bitmap.js';
import { planLanguages, systemLanguages } from '../../../main/perception/ocr/languages.js';
import { findModelFiles } from '../../../main/perception/ocr/model-files.js';
import { multilingual } from '../../../main/perception/ocr/multilingual.js';
import { respelt } from '../../../main/perception/ocr/orthography.js';
import { loadPaddle } from '../../../main/perception/ocr/paddle.js';
import { findLayout } from '../../../main/perception/pixels/layout/index.js';
import { paint, PaintedScreen, text } from './painted-screen.js';

const screens: PaintedScreen[] = [];
afterAll(() => Promise.all(screens.map(({ pixels }) => pixels.close())));

async function read(labels: string[], ocr_languages: string[]) {
  const screen = new PaintedScreen(400, 40 * labels.length + 20, { settings: { ocr_languages } });
  screens.push(screen);
  const font = 'font-size="18" font-family="DejaVu Sans, Noto Sans CJK JP"';
  await screen.show(labels.map((label, row) => text(20, 35 + 40 * row, label, font)).join(''));
  const { sightings, notes } = await screen.fuse();
  return { names: sightings.map(({ name }) => name), notes, status: screen.pixels.status() };
}

describe('reading', () => {
  test('reads several scripts on one screen, and English and Chinese among them', async () => {
    const labels = ['Größe ändern', 'Сохранить файл', 'ファイルを開く', 'Save as draft', '保存文件', 'OK'];
    expect(await read(labels, ['de', 'ru', 'ja', 'zh'])).toMatchObject({ names: labels, notes: [] });
  }, 60_000);

  test('tells Greek from Cyrillic and from Latin letters that look like it', async () => {
    const labels = ['Αρχείο', 'Ακύρωση', 'Αποθήκευση εγγράφου', 'Открыть', 'Copy'];
    expect((await read(labels, ['el', 'ru'])).names).toEqual(labels);
  }, 60_000);

  test('keeps short Czech words in their own letters, and Latin words amid Korean', async () => {
    const czech = ['Koš', 'Zpět', 'Směr textu', 'Aktivuje buňku', 'Soubory'];
    expect((await read(czech, ['cs', 'fr', 'es', 'ru', 'el'])).names).toEqual(czech);
    const korean = [
      '이름을 바꿉니다',
      'OpenGL 컨텍스트 만들기 실패',
      'LPR로 인쇄',
      '무시',
      '거부',
      '태그',
      'Print',
      'OK',
    ];
    expect((await read(korean, ['ko', 'el'])).names).toEqual(korean);
  }, 60_000);

  test('starts no other model for English, and still does for the same letters with an accent', async () => {
    const paddle = await loadPaddle(findModelFiles(undefined));
    const plan = { ...planLanguages(['de', 'fr', 'es', 'ru']), latin: ['absent'] };
    const readAlone = async (label: string) => {
      const { inks } = findLayout(bitmapOf(await paint(400, 40, text(20, 25, label))));
      return withDeadline(25_000, (deadline) => multilingual(paddle, plan).read([...inks.values()], deadline));
    };
    for (const label of ['Save as draft', 'Copy', 'OK', 'Preferences', 'Video', 'Frobnicate 12 gadgets'])
      expect(await readAlone(label)).toMatchObject([{ text: label }]);
    for (const label of ['Préférences', 'Vídeo', 'Menü', 'Тип'])
      await expect(readAlone(label), label).rejects.toThrow(/absent/);
  }, 60_000);

  test('says so when the screen has a language that is not set', async () => {
    const { notes } = await read(['Größe ändern', 'Сохранить файл', 'Print this invoice'], ['en']);
    expect(notes).toEqual([expect.stringMatching(/^2 lines .* ocr_languages/)]);
  });

  test('names a language that is set and cannot be read', async () => {
    const { names, notes, status } = await read(['Save as draft'], ['tlh']);
    expect(names).toEqual(['Save as draft']);
    expect(notes).toEqual([expect.stringContaining('"tlh"')]);
    expect(status).toContainEqual(expect.objectContaining({ name: 'languages', fallback: notes[0] }));
  });
});

test.each([
  ['Smër Üčtovací buñku', ['cs', 'de', 'fr', 'es'], 'Směr Účtovací buňku'],
  ['Noël, Müller, señal, sûreté', ['cs', 'de', 'fr', 'es'], 'Noël, Müller, señal, sûreté'],
  ['Smër', ['de', 'fr', 'es'], 'Smër'],
  ['Preferēncias nāo', ['pt'], 'Preferências não'],
  ['på', ['sv', 'fr'], 'på'],
  ['바꿈니다 이름', ['ko'], '바꿉니다 이름'],
])('%s is respelt for %j as %s', (seen, languages, meant) => {
  const { alphabets } = planLanguages(languages, () => new Map([['Latin', 'Latin']]));
  expect(respelt(seen, alphabets)).toBe(meant);
});

describe('the plan', () => {
  const having =
    (...models: string[]) =>
    () =>
      new Map(models.map((model) => [model, model]));

  test('takes languages as systems and people write them', () => {
    const tags = [...systemLanguages({ LANGUAGE: 'pt_BR:en', LANG: 'C.UTF-8' }), ' RU', 'zh-TW'];
    const { latin, others, trouble } = planLanguages(tags, having('por', 'rus', 'chi_tra'));
    expect([latin, others.map(({ model }) => model), trouble]).toEqual([['por'], ['rus', 'chi_tra'], undefined]);
  });

  test('does not look for Tesseract for English and Chinese', () => {
    expect(planLanguages(['en_GB', 'zh_CN'], () => expect.unreachable())).toMatchObject({ latin: [], others: [] });
  });

  test('names what is not installed, and reads the rest', () => {
    const { latin, trouble } = planLanguages(['de', 'ko'], having('Latin'));
    expect(latin).toEqual(['Latin']);
    expect(trouble).toMatch(/cannot read Korean,.*kor/);
  });
});
