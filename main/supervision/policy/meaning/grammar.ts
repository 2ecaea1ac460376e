// The small words around a harm's own, in the same languages.
import { Phrases } from './phrases.js';

/** They add nothing to what a command does. */
export const FILLERS = new Phrases(
  `the, a, this, these, all, to, from, of, current, selected, direct, text, do, you, want, are, sure, really, den, die, das,
   alle, in, nach, le, la, les, à, au, du, de, tous, el, al, los, todos, il, i, tutti, dallo, o, os, para, da, naar, het,
   wszystkie, все, на, из, を, の, する, 所有, 全部, すべて, 到, 置于`,
);

/** A name that starts with one takes the harm back, or only leads to it. */
export const UNDOING = new Phrases('undo, rückgängig, deshacer, desfazer, 撤销, 取消');

/** What comes just before a warning that is denied: `will not be deleted`. */
export const DENIED_BEFORE =
  /(?:^| )(?:(?:not|never|wont|cannot|couldnt|nothing|nicht|nichts|pas|jamais|no|non|não|niet|nie|inte|ikke|не)(?: (?:will|is|be|être|se|sera|serão|será|verranno|verrà|saranno|sarà|zostaną|zostanie|будут|будет))*|no \S+ will)$|不[会會]被?$/u;
export const DENIED_AFTER = /^(?:は?され|し|でき|れ)?ません/u;

export const AGREEING = new Phrases(
  `ok, okay, yes, sure, continue, proceed, confirm, go ahead, ja, weiter, fortfahren, bestätigen, oui, continuer, confirmer,
   valider, sí, si, sì, aceptar, continuar, confirmar, continua, conferma, sim, doorgaan, bevestigen, tak, ano, kyllä, ок,
   да, так, продолжить, 确定, 確定, 确认, 確認, 是, 继续, 繼續, 好, はい, 続行`,
);

/** `No` declines what a dialog proposes, which is harmless unless it proposes to save. */
export const REFUSING = new Phrases('no, nein, non, não, nee, nie, ne, nej, nei, ei, нет, ні, 否, いいえ');

export const LEAVING = new Phrases(
  `cancel, abort, back, go back, not now, not yet, later, never mind, dont, do not, keep, stay, skip, dismiss, decline,
   abbrechen, zurück, behalten, nicht, später, überspringen, annuler, retour, conserver, garder, rester, ignorer, cancelar,
   volver, mantener, conservar, omitir, annulla, indietro, mantieni, salta, voltar, manter, annuleren, terug, behouden,
   overslaan, anuluj, zachowaj, pomiń, zrušit, storno, avbryt, annuller, peruuta, отмена, отменить, назад, оставить,
   пропустить, скасувати, 取消, 返回, 保留, 跳过, キャンセル, 戻る, スキップ`,
);

/** A button of a dialog that answers nothing. */
export const ASIDE = new Phrases(
  `close, help, details, show, hide, more, less, learn, info, options, copy, rename, suggest new name, minimize, maximize,
   undo, view, schließen, hilfe, umbenennen, fermer, aide, détails, renommer, cerrar, ayuda, detalles, chiudi, aiuto,
   fechar, ajuda, sluiten, zamknij, pomoc, закрыть, справка, 关闭, 關閉, 帮助, 閉じる, ヘルプ`,
);

export const SAVING = new Phrases(
  `save, speichern, enregistrer, sauvegarder, guardar, salvar*, salva, opslaan, zapis*, uložit, spara, gemme, gem, lagre,
   tallenn*, сохранить, зберегти, 保存, 儲存`,
);

/** What a question about saving is about, where declining loses work. */
export const WORK = new Phrases(
  `change*, modifi*, document*, file, work, before, untitled, änderung*, dokument*, datei, fichier, cambios, archivo,
   alterações, arquivo, wijzigingen, bestand, zmiany, změny, ändringar*, ændringer*, endringer*, muutokset, изменения,
   файл*, зміни, 更改, 修改, 變更, 文件, 変更, ファイル`,
);

/** Saving is the harm where it goes over someone else's work. */
export const REGARDLESS = new Phrases(
  'anyway, overwrit*, trotzdem, quand même, de todos modos, comunque, mesmo assim, toch, mimo to, всё равно, 仍然, 覆盖',
);

/** How the buttons start with which a client lets its agent go on. */
export const PERMITTING = new Phrases(
  `allow, always, approve, accept, run, trust, grant, auto approve, zulassen, erlauben, immer, autoriser, toujours, permitir,
   consenti, toestaan, разрешить, 允许, 允許, 始终, 許可, 常に`,
);
