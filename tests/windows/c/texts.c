/* texts.exe EVENT_FILE [LENGTH]: an edit and a rich edit with the same lines. With LENGTH, the edit holds that many characters. */
#include "events.h"

enum { PLAIN = 100, RICH };

static LRESULT CALLBACK handle(HWND hwnd, UINT message, WPARAM wParam, LPARAM lParam) {
  if (message == WM_DESTROY) PostQuitMessage(0);
  return DefWindowProcW(hwnd, message, wParam, lParam);
}

/* It claims a text that Wine would take minutes to lay out. */
static WNDPROC editProcedure;
static int claimed;
static LRESULT CALLBACK claim(HWND hwnd, UINT message, WPARAM wParam, LPARAM lParam) {
  if (message == WM_GETTEXTLENGTH) return claimed;
  if (message != WM_GETTEXT) return CallWindowProcW(editProcedure, hwnd, message, wParam, lParam);
  WCHAR *text = (WCHAR *)lParam;
  int length = min(claimed, (int)wParam - 1);
  for (int at = 0; at < length; at++) text[at] = at == claimed - 1 ? L'!' : L'x';
  return text[length] = 0, length;
}

static DWORD WINAPI run(void *unused) {
  int count;
  WCHAR **arguments = CommandLineToArgvW(GetCommandLineW(), &count);
  lstrcpyW(eventFile, arguments[1]);
  LoadLibraryW(L"msftedit.dll");
  RegisterClassW(&(WNDCLASSW){.lpfnWndProc = handle, .lpszClassName = L"DeskhandTexts"});
  HWND window = CreateWindowW(L"DeskhandTexts", title(), WS_OVERLAPPEDWINDOW, 60, 60, 400, 300, NULL, NULL, NULL, NULL);
  const WCHAR *text = L"one\r\ntwo \U0001F41F\r\nthree";
  DWORD style = WS_CHILD | WS_VISIBLE | ES_MULTILINE;
  HWND plain = CreateWindowW(L"Edit", text, style, 0, 0, 380, 100, window, (HMENU)PLAIN, NULL, NULL);
  SetWindowTextW(CreateWindowW(L"RICHEDIT50W", L"", style, 0, 120, 380, 100, window, (HMENU)RICH, NULL, NULL), text);
  if (count > 2) claimed = _wtoi(arguments[2]), editProcedure = (WNDPROC)SetWindowLongPtrW(plain, GWLP_WNDPROC, (LONG_PTR)claim);
  ShowWindow(window, SW_SHOWNORMAL);
  report(L"ready");
  for (MSG message; GetMessageW(&message, NULL, 0, 0) > 0;) {
    TranslateMessage(&message);
    DispatchMessageW(&message);
  }
  return 0;
}

/* Wine copies a message's text onto the stack. */
int WINAPI wWinMain(HINSTANCE instance, HINSTANCE previous, WCHAR *line, int show) {
  return WaitForSingleObject(CreateThread(NULL, 1 << 27, run, NULL, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL), INFINITE);
}
