// What cannot be taken back, in the words of English, German, French, Spanish, Italian, Portuguese, Dutch, Polish,
// Czech, the Nordic languages, Russian, Ukrainian, Chinese and Japanese. All are written as `wordsOf` gives them.
import { Phrases } from './phrases.js';

export interface Harm {
  /** The entry of `risky_controls` that stands for it. Without that entry it does not ask. */
  entry: string;
  /** The names of controls that do it. */
  commands: Phrases;
  /** How else a dialog says that it is about to happen. */
  warnings: Phrases;
  /** What makes the same words harmless. */
  trifles: Phrases;
}

const harm = (entry: string, commands: string, warnings: string, trifles = ''): Harm => ({
  entry,
  commands: new Phrases(commands),
  warnings: new Phrases(warnings),
  trifles: new Phrases(trifles),
});

/** How things are shown or arranged, which is put back as easily. */
const VIEWS = `filter*, autofilter, search, query, sort, sorting, format, formats, formatting, highlight*, hyperlink*, link,
  breakpoint*, bookmark, split, border*, background, indent*, bullet*, numbering, outline, underline, style, colo*r, shadow,
  effect, whitespace, spaces, line break*, page break*, guide*, zoom, label, tag, star, flag, pin,
  from … cart, from … basket, from … favo*rites, from … toolbar, from … sidebar, from … panel, from … queue, from … recent*,
  formatierung*, suche, sortierung, hervorhebung, haltepunkt*, aus … warenkorb, filtre*, mise en forme, formatage,
  recherche, lien, du panier, filtro*, filtri, formato, formattazione, formatação, búsqueda, ricerca, pesquisa, enlace,
  del carrito, dal carrello, do carrinho, opmaak, filtr, filtry, formatowanie, фильтр*, фільтр*, форматирование, поиск,
  筛选器, 筛选, 篩選, 过滤器, 格式, 高亮, 超链接, 链接, 断点, 搜索, フィルター, フィルタ, 書式, ハイパーリンク, リンク, 検索`;

const SETTINGS = `settings, options, preferences, history, method*, details, status, log, einstellungen, optionen, 设置, 設定,
  记录, 方式, 履歴, 方法`;

export const HARMS: readonly Harm[] = [
  harm(
    'delete',
    `delete, destroy, purge, shred, expunge, drop … table*, drop … database*, drop … column*, drop … index, drop … view,
     drop … schema, truncate, clear … history, clear … data, clear … cookies, close … account, deactivate … account,
     löschen, vernichten, supprimer, détruire, eliminar, borrar, suprimir, elimina, eliminare, cancella, excluir, apagar,
     verwijderen, verwijder, usuń, smazat, odstranit, ta bort, radera, slet, slett, poista, удалить, видалити,
     删除, 刪除, 销毁, 削除`,
    `deleting, deletes, deletion, be … deleted, get deleted, destroy*, be … purged, be … dropped, be … cleared,
     gelöscht, löscht, löschung, supprim*, suppression, détruit*, elimin*, borrar*, borrad*, cancellar*, cancellat*,
     excluí*, exclusão, apagad*, apagará, verwijder*, usun*, usuw*, smaz*, odstran*, tas bort, raderas, slette*,
     poiste*, удал*, видал*`,
    VIEWS,
  ),
  harm(
    'remove',
    `remove, revoke, unsubscribe, cancel … subscription, cancel … order, cancel … booking, cancel … reservation,
     entfernen, kündigen, widerrufen, retirer, résilier, révoquer, quitar, revocar, rimuovi, remover, отозвать, 移除, 解約`,
    'removing, removes, be … removed, be … revoked, entfernt, rimuover*, rimoss*, removid*',
    VIEWS,
  ),
  harm(
    'erase',
    `erase, wipe, factory reset, factory defaults, factory settings, format … disk, format … drive, format … partition,
     format … volume, format … card, reformat, werkseinstellungen, effacer, wissen alles, wymaż, стереть, 抹掉, 擦除,
     恢复出厂, 消去, 初期化`,
    `erasing, erases, be … erased, be … wiped, cannot be undone, cant be undone, can not be undone, cannot be recovered,
     cant be recovered, cannot be reversed, cant undo, cannot undo, no undo, not be able to undo, not be able to recover,
     irreversib*, irrevocabl*, unrecoverable, reset all, nicht rückgängig, unwiderruflich, formatiert, effac*,
     irréversible*, ne peut pas être annulée, no se puede deshacer, non può essere annullata, não pode ser desfeita,
     irreversível, niet ongedaan, gewist, nie można cofnąć, nieodwracaln*, nelze vrátit, kan inte ångras, нельзя отменить,
     невозможно отменить, необратим*, безвозвратно, 无法撤销, 不可撤销, 无法恢复, 不可恢复, 無法復原, 元に戻せません,
     元に戻すことはできません, 取り消せません`,
    VIEWS,
  ),
  harm(
    'to trash',
    `to … trash, to … bin, to … wastebasket, empty … trash, empty … bin, empty … wastebasket, empty … folder,
     in den papierkorb, papierkorb leeren, à la corbeille, vider … corbeille, a la papelera, vaciar … papelera,
     nel cestino, svuota* … cestino, para … lixeira, esvaziar … lixeira, naar … prullenbak, prullenbak leeg*,
     prullenbak legen, do kosza, opróżni* kosz, в корзину, очистить корзину, 清空, 移到回收站, 移至回收站, 移到废纸篓,
     ゴミ箱を空, ごみ箱を空, ゴミ箱に, ごみ箱に, ゴミ箱へ, ごみ箱へ`,
    '',
    'go, switch, gehe, aller, ir, добавить',
  ),
  harm(
    'discard',
    `discard, overwrite, revert, force push, hard reset, reset hard, drop changes, replace … file, replace existing,
     verwerfen, überschreiben, écraser, abandonner … modifications, descartar, sobrescribir, sobreescribir, scarta,
     sovrascrivi, sobrescrever, overschrijven, verwerpen, odrzuć, nadpisz, přepsat, zahodit, skriv över, overskriv,
     перезаписать, перезаписати, 放弃, 丢弃, 捨棄, 覆盖, 覆寫, 破棄, 上書き`,
    `discard*, overwrit*, revert*, throw* away, be … lost, are lost, lose, losing, loss of data, data loss, not be saved,
     unsaved, replac* … current, replac* … existing, be replaced, verloren, verworfen, überschr*, ungespeichert*,
     perdu, perdus, perdue*, perdre*, écras*, perder*, perdid*, descart*, sobrescri*, sobreescri*, pers* modifiche, perse,
     persi, perdut*, sovrascri*, overschr*, utrac*, nadpis*, ztracen*, přeps*, förlora*, skriva över, tabt, потерян*,
     утерян*, потеря*, перезапис*, втрачен*, 丢失, 遺失, 未保存, 失われ, 保存されていない`,
    'mode, modus, modo, 模式, モード, 保存',
  ),
  harm(
    "don't save",
    `dont save, do not save, nicht speichern, ohne zu speichern, ohne speichern, ne pas enregistrer, sans enregistrer,
     no guardar, sin guardar, non salvare, senza salvare, não salvar, não guardar, sem salvar, niet opslaan,
     zonder opslaan, zonder op te slaan, nie zapisuj, bez zapisywania, neukládat, spara inte, gem ikke, ikke lagre,
     не сохранять, без сохранения, не зберігати, 不保存, 不要儲存, 不儲存, 保存しない, 保存せず`,
    '',
  ),
  harm(
    'send',
    `send, resend, senden, absenden, abschicken, envoyer, enviar, invia, verzenden, versturen, wyślij, odeslat, skicka,
     lähetä, отправить, надіслати, 发送, 傳送, 送信`,
    'be sent, gesendet, envoyé*, inviare, wysłać',
    `back, backward*, front, forward, ${SETTINGS}, hintergrund, hinten, larrière plan, arrière, fondo, atrás, trás,
     indietro, achtergrond, achteren, задний план, 底层, 已, 済み, トレイ`,
  ),
  harm(
    'publish',
    'publish, veröffentlichen, publier, publicar, pubblica, publiceren, opublikuj, опубликовать, 发布, 發佈, 投稿する, 公開する',
    'be published',
    `${SETTINGS}, 已`,
  ),
  harm(
    'pay',
    `pay, make … payment, submit … payment, submit order, confirm order, complete order, order now, bezahlen,
     zahlungspflichtig, kostenpflichtig, payer, pagar, paga, betalen, zapłać, zaplatit, betala, betal, оплатить, сплатити,
     支付, 付款, 提交订单, 支払う, 注文を確定`,
    'be … charged, be … billed, charge your, be … debited, abgebucht, belastet, débité*, cobrar*, addebit*, списан*, 扣款, 請求され',
    `${SETTINGS}, period, rate, 已, 待`,
  ),
  harm(
    'buy',
    'buy, purchase, kaufen, acheter, comprar, acquista, kopen, kup, koupit, köp, купить, купити, 购买, 購買, 購入',
    '',
    `${SETTINGS}, orders, date, price, 已`,
  ),
  harm(
    'transfer',
    'transfer, überweisen, virer, transferir, overmaken, przelej, 转账, 轉帳, 送金, 振込',
    'überweisung, virement, transferencia, bonifico, przelew',
    `${SETTINGS}, rate, speed, queue`,
  ),
  harm(
    'quit',
    `quit, exit, kill, terminate, beenden, quitter, salir, esci, sair, afsluiten, zakończ, ukončit, avsluta, выход, выйти,
     вийти, 退出, 結束, 終了`,
    'be … terminated, be … killed',
    `full screen, fullscreen, presentation, slide show, slideshow, preview, mode, group, view, zen, focus, reader, reading,
     edit, editing, code, status, vollbild*, plein écran, pantalla completa, schermo intero, tela cheia, volledig scherm,
     полноэкранного режима, 全屏, 全螢幕, 全画面表示, 全画面, 日, 時刻`,
  ),
  harm(
    'uninstall',
    'uninstall, deinstallieren, désinstaller, desinstalar, disinstalla, odinstaluj, 卸载, 解除安裝, アンインストール',
    'be uninstalled, disinstallare, odinstalować',
  ),
  harm(
    'shut down',
    `shut down, shutdown, power off, restart … computer, restart … system, restart … pc, herunterfahren, éteindre,
     spegni, desligar, выключить компьютер, 关机, 關機, シャットダウン`,
    '',
  ),
];

/** `Replace` is harmless in a search, and loses a file where a dialog also says that one is there. */
export const REPLACING = {
  entry: 'discard',
  verbs: new Phrases(
    `replac*, ersetz*, remplac*, reemplaz*, sustitu*, sostitu*, substitu*, vervang*, zastąp*, zamień, nahra*, ersätt*,
     erstat*, korva*, замен*, замін*, 替换, 取代, 置き換え, 置換`,
  ),
  existing: new Phrases(
    `exist*, already, same name, vorhanden, bereits, déjà, esiste*, bestaat, istnieje, finns, findes, finnes, olemassa,
     существует, існує, 存在, 同名, 既に`,
  ),
};
