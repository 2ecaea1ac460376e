/* keypad.exe EVENT_FILE [mute|covered]: paints its own keys, and unless it is mute describes them by its own UIA provider.
   When covered, a button lies over Eight, and a panel that is in no tree over Clear. */
#define COBJMACROS
#define INITGUID
#include "events.h"
#include <uiautomation.h>
#include <windowsx.h>

typedef struct {
  IRawElementProviderSimple simple;
  IRawElementProviderFragment fragment;
  IRawElementProviderFragmentRoot root;
  IInvokeProvider invoke;
  int type;
  const WCHAR *id, *name, *drawn;
  RECT place;
} Part;

enum { WINDOW, DISPLAY, EIGHT = 3, CLEAR, COVER, PARTS };
static WCHAR digits[64], display[80] = L"Display is empty";
static Part parts[PARTS] = {
    {.type = UIA_WindowControlTypeId},
    {.type = UIA_TextControlTypeId, L"display", display, digits, {20, 20, 290, 60}},
    {.type = UIA_ButtonControlTypeId, L"seven", L"Seven", L"7", {20, 80, 100, 140}},
    {.type = UIA_ButtonControlTypeId, L"eight", L"Eight", L"8", {115, 80, 195, 140}},
    {.type = UIA_ButtonControlTypeId, L"clear", L"Clear", NULL, {210, 80, 290, 140}},
    {.type = UIA_ButtonControlTypeId, L"accept", L"Accept"},
};
static HWND window;
static BOOL mute, covered;
/* mingw-w64 has no import library for uiautomationcore.dll. */
static HRESULT(WINAPI *hostProvider)(HWND, IRawElementProviderSimple **);
static LRESULT(WINAPI *returnProvider)(HWND, WPARAM, LPARAM, IRawElementProviderSimple *);

static Part *partOf(void *face) { return &parts[((char *)face - (char *)parts) / sizeof(Part)]; }
static BOOL isKey(Part *part) { return part->type == UIA_ButtonControlTypeId; }

static Part *partAt(POINT point) {
  for (int index = COVER; index >= DISPLAY; index--) if (PtInRect(&parts[index].place, point)) return &parts[index];
  return parts;
}

static void press(Part *key) {
  if (!isKey(key)) return;
  if (key->drawn && lstrlenW(digits) < 16) lstrcatW(digits, key->drawn);
  else digits[0] = 0;
  wsprintfW(display, L"Display is %s", digits[0] ? digits : L"empty");
  report(L"pressed %s", key->name);
  InvalidateRect(window, NULL, TRUE);
}

/* The parts are static, so nothing is counted. */
static ULONG WINAPI count(void *face) { return 1; }

static HRESULT WINAPI query(void *face, REFIID iid, void **out) {
  Part *part = partOf(face);
  *out = NULL;
  if (IsEqualIID(iid, &IID_IUnknown) || IsEqualIID(iid, &IID_IRawElementProviderSimple)) *out = &part->simple;
  if (IsEqualIID(iid, &IID_IRawElementProviderFragment)) *out = &part->fragment;
  if (IsEqualIID(iid, &IID_IRawElementProviderFragmentRoot) && part == parts) *out = &part->root;
  if (IsEqualIID(iid, &IID_IInvokeProvider) && isKey(part)) *out = &part->invoke;
  return *out ? S_OK : E_NOINTERFACE;
}

static HRESULT WINAPI options(IRawElementProviderSimple *face, enum ProviderOptions *out) {
  *out = ProviderOptions_ServerSideProvider;
  return S_OK;
}

static HRESULT WINAPI pattern(IRawElementProviderSimple *face, PATTERNID id, IUnknown **out) {
  *out = id == UIA_InvokePatternId && isKey(partOf(face)) ? (IUnknown *)&partOf(face)->invoke : NULL;
  return S_OK;
}

static HRESULT WINAPI property(IRawElementProviderSimple *face, PROPERTYID id, VARIANT *out) {
  Part *part = partOf(face);
  const WCHAR *text = id == UIA_NamePropertyId ? part->name : id == UIA_AutomationIdPropertyId ? part->id : NULL;
  VariantInit(out);
  if (text) V_VT(out) = VT_BSTR, V_BSTR(out) = SysAllocString(text);
  if (id == UIA_ControlTypePropertyId) V_VT(out) = VT_I4, V_I4(out) = part->type;
  if (id == UIA_IsEnabledPropertyId || id == UIA_IsControlElementPropertyId) V_VT(out) = VT_BOOL, V_BOOL(out) = VARIANT_TRUE;
  return S_OK;
}

static HRESULT WINAPI host(IRawElementProviderSimple *face, IRawElementProviderSimple **out) {
  *out = NULL;
  return partOf(face) == parts ? hostProvider(window, out) : S_OK;
}

static HRESULT WINAPI navigate(IRawElementProviderFragment *face, enum NavigateDirection way, IRawElementProviderFragment **out) {
  int index = partOf(face) - parts, next = -1;
  if (index == WINDOW) next = way == NavigateDirection_FirstChild ? DISPLAY : way == NavigateDirection_LastChild ? PARTS - 1 : -1;
  else if (way == NavigateDirection_Parent) next = WINDOW;
  else if (way == NavigateDirection_NextSibling && index < PARTS - 1) next = index + 1;
  else if (way == NavigateDirection_PreviousSibling && index > DISPLAY) next = index - 1;
  *out = next < 0 ? NULL : &parts[next].fragment;
  return S_OK;
}

static HRESULT WINAPI runtimeId(IRawElementProviderFragment *face, SAFEARRAY **out) {
  enum { APPEND_TO_WINDOW = 3 };
  *out = partOf(face) == parts ? NULL : SafeArrayCreateVector(VT_I4, 0, 2);
  if (*out) memcpy((*out)->pvData, (int[]){APPEND_TO_WINDOW, partOf(face) - parts}, 2 * sizeof(int));
  return S_OK;
}

static HRESULT WINAPI bounds(IRawElementProviderFragment *face, struct UiaRect *out) {
  RECT place = partOf(face)->place;
  MapWindowPoints(window, NULL, (POINT *)&place, 2);
  if (partOf(face) == parts) GetWindowRect(window, &place);
  *out = (struct UiaRect){place.left, place.top, place.right - place.left, place.bottom - place.top};
  return S_OK;
}

static HRESULT WINAPI nothing(void *face, void **out) { return *out = NULL, S_OK; }
static HRESULT WINAPI setFocus(IRawElementProviderFragment *face) { return S_OK; }
static HRESULT WINAPI rootOf(IRawElementProviderFragment *face, IRawElementProviderFragmentRoot **out) {
  return *out = &parts->root, S_OK;
}
static HRESULT WINAPI invoke(IInvokeProvider *face) { return press(partOf(face)), S_OK; }

static HRESULT WINAPI fromPoint(IRawElementProviderFragmentRoot *face, double x, double y, IRawElementProviderFragment **out) {
  POINT point = {x, y};
  ScreenToClient(window, &point);
  return *out = &partAt(point)->fragment, S_OK;
}

#define UNKNOWN (void *)query, (void *)count, (void *)count
static IRawElementProviderSimpleVtbl simpleTable = {UNKNOWN, options, pattern, property, host};
static IRawElementProviderFragmentVtbl fragmentTable = {UNKNOWN, navigate, runtimeId, bounds, (void *)nothing, setFocus, rootOf};
static IRawElementProviderFragmentRootVtbl rootTable = {UNKNOWN, fromPoint, (void *)nothing};
static IInvokeProviderVtbl invokeTable = {UNKNOWN, invoke};

/* Wine 10 unregisters an RPC interface with its last object, and can deadlock in that when a call is just ending.
   One object that is never released keeps the two interfaces of its UI Automation registered. Windows has neither. */
static HRESULT WINAPI queryPin(IUnknown *self, REFIID iid, void **out) {
  return IsEqualIID(iid, &IID_IMarshal) || IsEqualIID(iid, &IID_IExternalConnection) ? E_NOINTERFACE : (*out = self, S_OK);
}

static void pinWineInterfaces(void) {
  static IUnknownVtbl table = {queryPin, (void *)count, (void *)count};
  static IUnknown pin = {&table};
  const WCHAR *names[] = {L"{57865755-6c05-4522-98df-4ca658b768ef}", L"{bccb6799-d831-4057-bd50-6425823ff1a3}"};
  if (!GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version")) return;
  for (int index = 0; index < ARRAYSIZE(names); index++) {
    IID iid;
    IStream *stream;
    IIDFromString(names[index], &iid);
    CreateStreamOnHGlobal(NULL, TRUE, &stream);
    HRESULT result = CoMarshalInterface(stream, &iid, &pin, MSHCTX_LOCAL, NULL, MSHLFLAGS_TABLESTRONG);
    if (FAILED(result)) report(L"cannot pin %s: %x", names[index], result);
  }
}

static void paint(void) {
  PAINTSTRUCT painting;
  HDC dc = BeginPaint(window, &painting);
  for (Part *part = &parts[DISPLAY]; part < parts + PARTS; part++) {
    Rectangle(dc, part->place.left, part->place.top, part->place.right, part->place.bottom);
    if (part->drawn) DrawTextW(dc, part->drawn, -1, &part->place, DT_CENTER | DT_VCENTER | DT_SINGLELINE);
  }
  if (covered) FillRect(dc, &(RECT){200, 70, 300, 150}, GetStockObject(GRAY_BRUSH));
  EndPaint(window, &painting);
}

static LRESULT CALLBACK handle(HWND hwnd, UINT message, WPARAM wParam, LPARAM lParam) {
  enum { ROOT_OBJECT = -25 };
  if (message == WM_GETOBJECT && (LONG)lParam == ROOT_OBJECT && !mute) return returnProvider(hwnd, wParam, lParam, &parts->simple);
  if (message == WM_PAINT) return paint(), 0;
  if (message == WM_LBUTTONUP) press(partAt((POINT){GET_X_LPARAM(lParam), GET_Y_LPARAM(lParam)}));
  if (message == WM_DESTROY) PostQuitMessage(0);
  return DefWindowProcW(hwnd, message, wParam, lParam);
}

int WINAPI wWinMain(HINSTANCE instance, HINSTANCE previous, WCHAR *line, int show) {
  int total;
  WCHAR **arguments = CommandLineToArgvW(GetCommandLineW(), &total);
  lstrcpyW(eventFile, arguments[1]);
  mute = total > 2 && !lstrcmpW(arguments[2], L"mute");
  covered = total > 2 && !mute;
  if (covered) parts[COVER].place = parts[EIGHT].place;
  SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
  CoInitializeEx(NULL, COINIT_APARTMENTTHREADED);
  pinWineInterfaces();
  HMODULE core = LoadLibraryW(L"uiautomationcore.dll");
  hostProvider = (void *)GetProcAddress(core, "UiaHostProviderFromHwnd");
  returnProvider = (void *)GetProcAddress(core, "UiaReturnRawElementProvider");
  for (Part *part = parts; part < parts + PARTS; part++) {
    part->simple.lpVtbl = &simpleTable, part->fragment.lpVtbl = &fragmentTable;
    part->root.lpVtbl = &rootTable, part->invoke.lpVtbl = &invokeTable;
  }
  RegisterClassW(&(WNDCLASSW){.lpfnWndProc = handle, .hbrBackground = GetSysColorBrush(COLOR_WINDOW),
                              .hCursor = LoadCursor(NULL, IDC_ARROW), .lpszClassName = L"DeskhandKeypad"});
  window = CreateWindowW(L"DeskhandKeypad", title(), WS_OVERLAPPEDWINDOW, 200, 200, 330, 210, NULL, NULL, NULL, NULL);
  ShowWindow(window, SW_SHOWNORMAL);
  UpdateWindow(window);
  report(L"ready");
  for (MSG message; GetMessageW(&message, NULL, 0, 0) > 0;) DispatchMessageW(&message);
  return 0;
}
