/** What one kind of picture stands for. The table is model-labelled. */
export interface Meaning {
  /** What it is shown as. */
  name: string;
  /** Every word that finds it, in lower case. A word may find several meanings. */
  words: string[];
  /** What icon sets and themes call the picture. A final `*` allows a frame around it, as in `plus-circle`. */
  files: string[];
}

// prettier-ignore
const TABLE: [name: string, synonyms: string, files: string][] = [
  ['Delete', 'remove,trash,bin,trash can,recycle bin,discard,move to trash', 'trash trash-can trashcan delete delete-bin trash-bin trash-simple delete-forever bin edit-delete user-trash'],
  ['Settings', 'preferences,options,gear,cog,configure,configuration', 'settings setting gear cog gear-six gear-fine settings-gear cog-tooth gear-wide emblem-system preferences-system applications-system'],
  ['Print', 'printer', 'print printer local-printshop document-print'],
  ['Search', 'find,magnifier,magnifying glass', 'search magnify magnifying-glass magnifier edit-find system-search'],
  ['Zoom in', 'enlarge', 'zoom-in magnify-plus magnifying-glass-plus search-plus magnifier-plus'],
  ['Zoom out', '', 'zoom-out magnify-minus magnifying-glass-minus search-minus magnifier-minus'],
  ['Save', 'floppy,floppy disk,disk', 'save floppy floppy-disk content-save device-floppy floppy-disk-back save-floppy document-save media-floppy'],
  ['Edit', 'pencil,pen,rename,modify,compose', 'edit pencil pen pencil-simple edit-pencil mode-edit pencil-square pen-to-square square-pen square-edit edit-box pencil-to-square document-edit'],
  ['Add', 'plus,new,create', 'add* plus* list-add'],
  ['Minus', 'subtract,decrease', 'minus* subtract* list-remove'],
  ['Close', 'cancel,dismiss,x,cross,clear', 'close* x* xmark* x-mark* dismiss* times* window-close'],
  ['Confirm', 'check,check mark,checkmark,tick,ok,done,accept,apply', 'check* checkmark* done tick object-select emblem-ok'],
  ['Home', 'house,home page', 'home house house-simple house-door home-simple house-chimney go-home user-home'],
  ['Menu', 'hamburger,main menu,navigation', 'menu bars three-bars menu-hamburger open-menu'],
  ['More', 'more options,more actions,ellipsis,overflow,three dots', 'more more-horizontal more-vertical more-horiz more-vert dots dots-vertical dots-horizontal dots-three dots-three-vertical three-dots three-dots-vertical ellipsis ellipsis-vertical ellipsis-horizontal kebab-horizontal kebab-vertical overflow-menu-vertical overflow-menu-horizontal overflow-vertical view-more'],
  ['Back', 'previous,left,go back,left arrow,arrow left', 'arrow-left* chevron-left* arrow-back chevron-back angle-left nav-arrow-left keyboard-arrow-left left go-previous'],
  ['Forward', 'next,right,go forward,right arrow,arrow right', 'arrow-right* chevron-right* chevron-forward angle-right nav-arrow-right keyboard-arrow-right right go-next'],
  ['Up', 'move up,up arrow,arrow up,collapse', 'arrow-up* chevron-up* arrow-upward angle-up nav-arrow-up keyboard-arrow-up expand-less up caret-up go-up pan-up'],
  ['Down', 'move down,down arrow,arrow down,expand', 'arrow-down* chevron-down* arrow-downward angle-down nav-arrow-down keyboard-arrow-down expand-more down caret-down go-down pan-down'],
  ['Undo', '', 'undo arrow-undo arrow-go-back arrow-back-up arrow-uturn-left arrow-u-up-left arrow-u-left-top arrow-uturn-ccw-left edit-undo'],
  ['Redo', '', 'redo arrow-redo arrow-go-forward arrow-forward-up arrow-uturn-right arrow-u-up-right arrow-u-right-top arrow-uturn-cw-right edit-redo'],
  ['Refresh', 'reload,sync,synchronize,update', 'refresh reload sync refresh-cw refresh-ccw arrow-clockwise arrows-clockwise arrow-sync arrow-path arrows-rotate arrow-repeat autorenew renew cached refresh-double arrow-rotate-right arrows-rotate-right arrows-rotate-left rotate-cw view-refresh'],
  ['Copy', 'duplicate', 'copy content-copy file-copy copy-simple duplicate document-duplicate clone edit-copy'],
  ['Cut', 'scissors', 'cut scissors scissor content-cut edit-cut'],
  ['Paste', 'clipboard', 'paste clipboard content-paste clipboard-paste paste-clipboard clipboard-text edit-paste'],
  ['Download', '', 'download download-simple arrow-download file-download-tray arrow-down-tray arrow-down-to-line tray-arrow-down cloud-download download-cloud cloud-arrow-down folder-download-tray'],
  ['Upload', '', 'upload upload-simple arrow-upload arrow-up-tray arrow-up-from-line tray-arrow-up cloud-upload upload-cloud cloud-arrow-up'],
  ['Share', '', 'share share-variant share-android share-nodes share-network share-social nodes-right emblem-shared'],
  ['Send', 'paper plane', 'send paper-plane paper-airplane send-plane paper-plane-tilt paper-plane-right send-horizontal send-diagonal'],
  ['Mail', 'email,e-mail,envelope', 'mail email envelope envelope-simple envelope-closed mail-unread internet-mail'],
  ['Attach', 'attachment,paperclip,paper clip,attach file', 'attach attachment paperclip paper-clip attach-file mail-attachment'],
  ['Link', 'insert link,hyperlink,chain', 'link link-simple link-variant link-45deg insert-link chain links'],
  ['Open in new window', 'external link,open in new tab,open externally', 'external-link open-in-new link-external box-arrow-up-right arrow-square-out arrow-top-right-on-square arrow-up-right-from-square square-arrow-out-up-right open-new-window'],
  ['Folder', 'open,open folder,directory,browse', 'folder folder-open folder-opened folder-simple file-directory document-open'],
  ['File', 'document,page', 'file document file-text document-text file-earmark file-earmark-text file-document file-lines file-blank insert-drive-file description page empty-page text-x-generic'],
  ['User', 'account,profile,person', 'user* person* account* profile-circle user-round user-avatar avatar-default'],
  ['People', 'users,group,team,contacts', 'users people account-multiple account-group user-group user-multiple people-team users-three users-round persons team system-users'],
  ['Notifications', 'notification,bell,alerts', 'bell notifications bell-simple notifications-none bell-ring bell-ringing'],
  ['Calendar', 'date,schedule', 'calendar calendar-blank calendar-today calendar-month calendar-days calendar-event calendar-ltr calendar-dots event x-office-calendar'],
  ['Clock', 'time', 'clock time access-time clock-time-four'],
  ['History', 'recent', 'history clock-history clock-counter-clockwise clock-rotate-left clock-arrow-rotate-left'],
  ['Lock', 'locked,padlock', 'lock locked lock-closed lock-simple lock-keyhole changes-prevent'],
  ['Unlock', 'unlocked', 'unlock unlocked lock-open lock-simple-open lock-unlocked lock-unlock lock-open-variant changes-allow'],
  ['Key', 'password', 'key vpn-key key-round dialog-password'],
  ['Show', 'view,eye,preview,reveal,show password', 'eye visibility view show eye-open view-reveal'],
  ['Hide', 'hidden,hide password', 'eye-off eye-slash visibility-off view-off hide eye-invisible view-conceal'],
  ['Star', 'favorite,favourite,rate', 'star star-border grade starred non-starred'],
  ['Like', 'heart,love,favorite,favourite', 'heart favorite-border suit-heart emblem-favorite'],
  ['Bookmark', '', 'bookmark bookmark-simple bookmark-border'],
  ['Flag', 'report', 'flag white-flag triangle-flag'],
  ['Tag', 'label', 'tag price-tag pricetag local-offer purchase-tag tag-simple label'],
  ['Pin', 'pushpin', 'push-pin pushpin thumbtack pin-angle pinned view-pin'],
  ['Location', 'map marker,place,map pin', 'map-pin map-marker location-on location-dot geo-alt geo place location-pin mark-location'],
  ['Filter', 'funnel', 'filter funnel filter-list filter-variant funnel-simple'],
  ['Sort', 'order', 'sort-ascending sort-descending sort-asc sort-desc arrow-sort arrows-sort arrow-up-down arrow-down-up arrows-up-down arrows-down-up swap-vert arrow-down-wide-short arrow-up-wide-short bars-arrow-down bars-arrow-up view-sort-ascending view-sort-descending'],
  ['Adjust', 'sliders,tune,settings,options', 'sliders tune adjustments sliders-horizontal sliders-vertical adjustments-horizontal adjustments-vertical settings-adjust options faders tune-vertical'],
  ['Info', 'information,about,details', 'info* information* dialog-information help-about'],
  ['Help', 'question,question mark', 'help* question* question-mark* help-browser dialog-question'],
  ['Warning', 'alert,caution', 'warning alert-triangle triangle-alert exclamation-triangle triangle-exclamation warning-triangle warning-amber dialog-warning'],
  ['Play', 'start,run,resume', 'play* play-arrow player-play media-play media-playback-start'],
  ['Pause', '', 'pause* player-pause media-pause media-playback-pause'],
  ['Next track', 'skip,skip forward,next', 'skip-next skip-forward skip-end player-skip-forward play-skip-forward forward-step step-forward media-skip-forward'],
  ['Previous track', 'skip back,previous', 'skip-previous skip-back skip-start skip-prev player-skip-back play-skip-back backward-step step-backward media-skip-backward'],
  ['Volume', 'sound,speaker,audio', 'volume-up volume-high speaker-high speaker-wave volume-full sound-high volume-medium audio-volume-high'],
  ['Mute', 'muted,sound off', 'volume-off volume-mute volume-x volume-xmark speaker-x speaker-slash speaker-mute speaker-off speaker-x-mark sound-off audio-volume-muted'],
  ['Microphone', 'mic,voice,dictate', 'mic microphone audio-input-microphone'],
  ['Camera', 'take photo', 'camera photo-camera camera-photo'],
  ['Video', 'video call,video camera', 'video videocam video-camera camera-video vidicon'],
  ['Image', 'picture,photo,insert image', 'image photo picture insert-photo media-image card-image image-square image-x-generic insert-image'],
  ['Call', 'phone,telephone', 'phone call telephone phone-call local-phone call-start'],
  ['Chat', 'comment,message,comments,messages', 'chat comment chat-bubble message-square message-circle chatbubble chatbox chat-left chat-dots chat-text comment-dots comment-text chat-circle chat-bubble-left chat-bubble-empty chat-left-text message-dots message-text'],
  ['Cart', 'shopping cart,basket', 'cart shopping-cart cart-shopping shopping-cart-simple'],
  ['Payment', 'credit card,card,pay', 'credit-card bank-card payment'],
  ['Sign in or out', 'sign out,log out,logout,exit,sign in,log in,login', 'logout log-out sign-out login log-in sign-in box-arrow-right box-arrow-in-right box-arrow-left box-arrow-in-left logout-box logout-box-r login-box exit exit-to-app right-from-bracket right-to-bracket arrow-right-from-bracket arrow-right-to-bracket arrow-right-from-square arrow-right-to-square arrow-exit arrow-enter-right arrow-right-on-rectangle arrow-left-on-rectangle'],
  ['Power', 'shut down,power off,turn off', 'power power-off power-settings-new poweroff shut-down power-standby system-shut system-shutdown'],
  ['Full screen', 'fullscreen,maximize,maximise', 'fullscreen full-screen maximize full-screen-maximize arrows-fullscreen corners-out arrows-out arrows-maximize arrows-pointing-out screen-full open-in-full arrows-out-simple arrows-angle-expand view-fullscreen'],
  ['Bold', '', 'bold format-bold text-bold type-bold text-b format-text-bold'],
  ['Italic', '', 'italic format-italic text-italic type-italic format-text-italic'],
  ['Underline', '', 'underline format-underline format-underlined text-underline type-underline format-text-underline'],
  ['Align left', '', 'align-left format-align-left text-align-left text-left format-justify-left'],
  ['Align center', 'align centre,center,centre', 'align-center format-align-center text-align-center text-center format-justify-center'],
  ['Align right', '', 'align-right format-align-right text-align-right text-right format-justify-right'],
  ['List', 'bullets,bulleted list,list view', 'list list-ul list-bullet list-bullets list-bulleted format-list-bulleted list-unordered unordered-list text-bullet-list text-bullet-list-ltr view-list-bullet'],
  ['Grid', 'apps,grid view', 'apps grid-view layout-grid squares-four squares-2x2 view-grid grid-dots dots-nine appstore view-app-grid'],
  ['Code', 'source,source code', 'code code-slash code-tags code-bracket code-xml code-simple code-s-slash'],
  ['Globe', 'web,world,language,internet', 'globe world earth language public globe-simple global web-browser'],
  ['Cloud', '', 'cloud cloud-queue cloudy'],
  ['Wi-Fi', 'wifi,wireless', 'wifi wifi-high wi-fi'],
  ['Light mode', 'sun,brightness,light theme', 'sun sunny light-mode wb-sunny weather-sunny sun-light brightness-high weather-clear'],
  ['Dark mode', 'moon,night,dark theme', 'moon dark-mode weather-moon half-moon bedtime'],
  ['Thumbs up', 'like,upvote', 'thumbs-up thumb-up hand-thumbs-up hand-thumb-up thumb-like thumbsup'],
  ['Thumbs down', 'dislike,downvote', 'thumbs-down thumb-down hand-thumbs-down hand-thumb-down thumb-dislike thumbsdown dislike'],
  ['Archive', '', 'archive archive-box box-archive'],
  ['Tools', 'wrench,spanner', 'wrench spanner build'],
];

export const MEANINGS: readonly Meaning[] = TABLE.map(([name, synonyms, files]) => ({
  name,
  words: [name.toLowerCase(), ...synonyms.split(',').filter(Boolean)],
  files: files.split(' '),
}));

const STYLE =
  /^(\d+(px|dp)?|outlined?|fill(ed)?|solid|regular|thin|sharp|rounded|duotone|twotone|stroke|alt|lg|sm|large|small|symbolic|icons?|ic|svg|png|color)$/;
const FRAMES = ['circle', 'square'];

const BY_FILE = new Map(
  MEANINGS.flatMap((meaning) =>
    meaning.files.flatMap((file) => {
      const bare = file.replace('*', '');
      const framed = file === bare ? [] : FRAMES.flatMap((frame) => [`${bare}-${frame}`, `${frame}-${bare}`]);
      return [bare, ...framed].map((each) => [each, meaning] as const);
    }),
  ),
);

/** `ic_trashCan_24_filled.svg` as `trash-can`. */
export function stemOf(file: string): string {
  return file
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .map((part) => part.replace(/(?<=[a-z]{3})\d$/, ''))
    .filter((part) => part !== '' && !STYLE.test(part))
    .join('-');
}

/** The meaning of an icon's name in a theme, or of its file's name. */
export function meaningOfFile(file: string): Meaning | undefined {
  return BY_FILE.get(stemOf(file));
}
