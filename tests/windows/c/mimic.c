/* mimic.exe EVENT_FILE KIND: behaves as an app of Windows 11 is reported to. Any other KIND is a plain window's class.
   Without arguments it is Notepad, and reports to the file `events` in its working folder. */
#include "events.h"

enum { OPEN_CONSOLE = WM_APP, ACCELERATOR_NEW = 100, HOVER, BURST = 8, BURST_MS = 40 };

static const WCHAR *kind = L"notepad";
static HWND window, text;
static WNDPROC editProcedure;
static int tabs;

static BOOL is(const WCHAR *name) { return !lstrcmpW(kind, name); }
static LRESULT CALLBACK handle(HWND, UINT, WPARAM, LPARAM);

static HWND create(const WCHAR *class, const WCHAR *name, DWORD style, HWND parent, RECT place) {
  RegisterClassW(&(WNDCLASSW){.lpfnWndProc = handle, .hbrBackground = GetSysColorBrush(COLOR_WINDOW), .lpszClassName = class});
  DWORD extended = style & WS_POPUP ? WS_EX_NOACTIVATE | WS_EX_TOOLWINDOW : 0;
  return CreateWindowExW(extended, class, name, style, place.left, place.top, place.right, place.bottom, parent, NULL, NULL, NULL);
}

static HWND createMain(const WCHAR *class, const WCHAR *name) {
  return create(class, name, WS_OVERLAPPEDWINDOW | WS_VISIBLE, NULL, (RECT){300, 200, 500, 300});
}

/* A character that ends a burst turns into the one before. The clock is too coarse to time each pair. */
static LRESULT CALLBACK garble(HWND hwnd, UINT message, WPARAM wParam, LPARAM lParam) {
  static LONG times[BURST], count;
  static WPARAM last;
  if (message == WM_CHAR && wParam >= L' ' && !IS_LOW_SURROGATE(wParam)) {
    if (GetMessageTime() - times[count % BURST] < BURST_MS) wParam = last;
    times[count++ % BURST] = GetMessageTime(), last = wParam;
  }
  return CallWindowProcW(editProcedure, hwnd, message, wParam, lParam);
}

static void addTab(const WCHAR *content) {
  WNDCLASSW edit;
  GetClassInfoW(NULL, L"Edit", &edit);
  editProcedure = edit.lpfnWndProc, edit.lpfnWndProc = garble, edit.lpszClassName = L"RichEditD2DPT";
  RegisterClassW(&edit);
  ShowWindow(text, SW_HIDE);
  text = create(edit.lpszClassName, content, WS_CHILD | WS_VISIBLE | ES_MULTILINE, window, (RECT){0, 0, 480, 150});
  SetWindowLongPtrW(text, GWLP_USERDATA, ++tabs);
  SetWindowTextW(window, *content ? L"*Shopping - Notepad" : L"Untitled - Notepad");
  SetFocus(text);
}

static LRESULT actAsNotepad(UINT message, WPARAM wParam, LPARAM lParam) {
  WCHAR content[256];
  if (message == WM_SETFOCUS) SetFocus(text);
  if (message == WM_COMMAND && !lParam && LOWORD(wParam) == ACCELERATOR_NEW) addTab(L"");
  if (message == WM_COMMAND && HIWORD(wParam) == EN_CHANGE) {
    GetWindowTextW((HWND)lParam, content, ARRAYSIZE(content));
    SetWindowTextW(window, L"*Edited - Notepad");
    report(L"tab %d: %s", (int)GetWindowLongPtrW((HWND)lParam, GWLP_USERDATA), content);
  }
  if (message != WM_CLOSE) return FALSE;
  HWND question = CreateWindowW(L"#32770", L"Save changes?", WS_CAPTION | WS_CHILD | WS_VISIBLE, 100, 160, 200, 80, window, NULL, NULL, NULL);
  CreateWindowW(L"Button", L"Don't save", WS_CHILD | WS_VISIBLE, 10, 10, 100, 30, question, NULL, NULL, NULL);
  return TRUE;
}

/* The frame is one process's, and the content, which comes when it is restored, another's. */
static void attachContent(void) {
  static BOOL attached;
  WCHAR line[3 * MAX_PATH], program[MAX_PATH];
  GetModuleFileNameW(NULL, program, MAX_PATH);
  wsprintfW(line, L"\"%s\" \"%s\" content", program, eventFile);
  if (!attached++) CreateProcessW(NULL, line, NULL, NULL, FALSE, 0, NULL, NULL, &(STARTUPINFOW){sizeof(STARTUPINFOW)}, &(PROCESS_INFORMATION){0});
}

static void render(UINT format) {
  WCHAR name[64] = L"";
  if (!GetClipboardFormatNameW(format, name, ARRAYSIZE(name))) wsprintfW(name, L"#%d", format);
  report(L"rendered %s", name);
  SetClipboardData(format, GlobalAlloc(GHND, 64));
}

static void copyCells(void) {
  const WCHAR *names[] = {L"Biff12", L"Biff8", L"XML Spreadsheet", L"HTML Format", L"Rich Text Format", L"Embed Source"};
  while (!OpenClipboard(window)) Sleep(10);
  EmptyClipboard();
  for (int index = 0; index < ARRAYSIZE(names); index++) SetClipboardData(RegisterClipboardFormatW(names[index]), NULL);
  SetClipboardData(CF_UNICODETEXT, NULL), SetClipboardData(CF_DIB, NULL), SetClipboardData(CF_SYLK, NULL);
  CloseClipboard();
}

static LRESULT CALLBACK handle(HWND hwnd, UINT message, WPARAM wParam, LPARAM lParam) {
  if (is(L"notepad") && hwnd == window && actAsNotepad(message, wParam, lParam)) return 0;
  if (is(L"store") && hwnd == window && message == WM_SIZE && wParam == SIZE_RESTORED) attachContent();
  if (message == OPEN_CONSOLE) return (LRESULT)createMain(L"CASCADIA_HOSTING_WINDOW_CLASS", L"Command Prompt");
  if (message == WM_RENDERFORMAT) render(wParam);
  if (is(L"xaml") && message == WM_COMMAND) {
    ShowWindow(create(L"Xaml_WindowedPopupClass", L"PopupHost", WS_POPUP, window, (RECT){330, 300, 120, 30}), SW_SHOWNOACTIVATE);
    report(L"tooltip");
  }
  if (message == WM_DESTROY && hwnd == window) PostQuitMessage(0);
  return DefWindowProcW(hwnd, message, wParam, lParam);
}

int WINAPI wWinMain(HINSTANCE instance, HINSTANCE previous, WCHAR *line, int show) {
  int count;
  WCHAR **arguments = CommandLineToArgvW(GetCommandLineW(), &count);
  lstrcpyW(eventFile, count > 1 ? arguments[1] : L".\\events");
  if (count > 2) kind = arguments[2];
  if (is(L"console")) {
    /* The terminal that is already running opens the window, and owns this process's unseen one. */
    HWND terminal = (HWND)SendMessageW(FindWindowW(L"CASCADIA_HOSTING_WINDOW_CLASS", title()), OPEN_CONSOLE, 0, 0);
    window = create(L"PseudoConsoleWindow", NULL, WS_POPUP, terminal, (RECT){0});
  } else if (is(L"content")) {
    window = create(L"Windows.UI.Core.CoreWindow", NULL, WS_CHILD | WS_VISIBLE, FindWindowW(NULL, title()), (RECT){0, 0, 99, 99});
    report(L"content %d", GetCurrentProcessId());
  } else if (is(L"store")) {
    HWND frame = create(L"ApplicationFrameWindow", title(), WS_OVERLAPPEDWINDOW, NULL, (RECT){300, 200, 500, 300});
    ShowWindow(frame, SW_SHOWMINNOACTIVE);
    window = frame;
  } else window = createMain(kind, title());
  if (is(L"notepad")) addTab(L"milk and eggs");
  if (is(L"xaml")) CreateWindowW(L"Button", L"Inert", WS_CHILD | WS_VISIBLE, 10, 10, 100, 30, window, (HMENU)HOVER, NULL, NULL);
  if (is(L"excel")) copyCells();
  if (is(L"copying")) while (!OpenClipboard(window)) Sleep(10);
  report(L"ready");
  HACCEL shortcuts = CreateAcceleratorTableW(&(ACCEL){FCONTROL | FVIRTKEY, 'N', ACCELERATOR_NEW}, 1);
  for (MSG message; GetMessageW(&message, NULL, 0, 0) > 0;) {
    if (TranslateAcceleratorW(window, shortcuts, &message)) continue;
    TranslateMessage(&message);
    DispatchMessageW(&message);
  }
  return 0;
}
