#define INITGUID
#include "uia-stand-in.h"

Node nodes[NODES] = {
    [ROOT] = {NONE, UIA_WindowControlTypeId, L"Stand-in", HAS(Window)},
    [SAVE] = {ROOT, UIA_ButtonControlTypeId, L"Save \U0001F4BE", HAS(Invoke), 10},
    [NAME] = {ROOT, UIA_EditControlTypeId, L"Name", HAS(Value), 40, L"Ada"},
    [SECRET] = {ROOT, UIA_EditControlTypeId, L"Secret", HAS(Value) | HAS(Text), 70, L"hunter2", .password = TRUE},
    [AGREE] = {ROOT, UIA_CheckBoxControlTypeId, L"Agree", HAS(Toggle), 100},
    [VOLUME] = {ROOT, UIA_SliderControlTypeId, L"Volume", HAS(RangeValue), 130, .number = 2.5},
    [COLOUR] = {ROOT, UIA_ComboBoxControlTypeId, L"Colour", HAS(ExpandCollapse) | HAS(Selection), 160},
    [RED] = {COLOUR, UIA_ListItemControlTypeId, L"Red", HAS(SelectionItem), 180, .on = TRUE},
    [GREEN] = {COLOUR, UIA_ListItemControlTypeId, L"Green", HAS(SelectionItem), 200},
    [NOTES] = {ROOT, UIA_EditControlTypeId, L"Notes", HAS(Text), 230, L"One fish\r\ntwo FISH \U0001F41F"},
    [SHEET] = {ROOT, UIA_DataGridControlTypeId, L"Sheet", HAS(Grid), 260},
    [PANE] = {ROOT, UIA_PaneControlTypeId, L"Pane", HAS(Scroll), 300},
    [FAR_AWAY] = {PANE, UIA_ButtonControlTypeId, L"Far", HAS(Invoke), 360, .offscreen = TRUE},
    [LISTED] = {PANE, UIA_ListItemControlTypeId, L"Listed", HAS(ScrollItem), .offscreen = TRUE, .nowhere = TRUE},
    [OLD] = {ROOT, UIA_ButtonControlTypeId, L"Old", HAS(LegacyIAccessible), 400},
    [HIDDEN] = {ROOT, UIA_ButtonControlTypeId, L"Hidden", HAS(Invoke), .offscreen = TRUE, .nowhere = TRUE},
    [CELL] = {SHEET, UIA_DataItemControlTypeId, L"Cell", HAS(Value), 260, .detached = TRUE},
    [REPORT] = {ROOT, UIA_DocumentControlTypeId, L"Report", HAS(Text), 500, L"First\rSecond \U0001F41F\U0001F41F\U0001F41F page\rThird\r", .detached = TRUE},
    [PAGE] = {REPORT, UIA_EditControlTypeId, L"Page", 0, 500, .first = 6, .last = 25},
    [CODE] = {ROOT, UIA_EditControlTypeId, L"Code", HAS(Value) | HAS(Text), 530, L"let a", .detached = TRUE, .aria = L"multiline=true"},
    [SEARCH] = {ROOT, UIA_EditControlTypeId, L"Search", HAS(Value) | HAS(Text), 560, .detached = TRUE, .aria = L"multiline=false"},
    /* Excel, scrolled so that row 3 is the first in view. */
    [GRID] = {ROOT, UIA_DataGridControlTypeId, L"Grid", HAS(Grid), 600, .app = EXCEL, .className = L"XLSpreadsheetGrid"},
    [HEADING] = {GRID, UIA_DataItemControlTypeId, L"3", 0, 600, .className = L"XLGridRowHeader"},
    [A3] = {GRID, UIA_DataItemControlTypeId, L"A3", HAS(Value), 600, L"Pears", .className = L"XLSpreadsheetCell"},
    [MERGED] = {GRID, UIA_DataItemControlTypeId, L"\"B\" 3 through \"C\" 3", HAS(Value), 600, L"Wide", .className = L"XLSpreadsheetCell"},
    [LIST_OBJECT] = {GRID, UIA_TableControlTypeId, L"Prices", HAS(Grid), 620},
    [B4] = {LIST_OBJECT, UIA_HeaderItemControlTypeId, L"B4", HAS(Value), 620, L"41", .className = L"XLSpreadsheetCell"},
    [SCROLLER] = {ROOT, UIA_PaneControlTypeId, L"Vertical", 0, 640, .app = EXCEL, .className = L"NUIScrollbar"},
    [INNER_SCROLLER] = {SCROLLER, UIA_PaneControlTypeId, L"Vertical again", 0, 640, .className = L"NUIScrollbar"},
    [BLANK_DOCUMENT] = {ROOT, UIA_DocumentControlTypeId, L"Document1", HAS(Text), 660, L"\r", .app = WORD_AND_WPF},
    [BLANK_PAGE] = {BLANK_DOCUMENT, UIA_EditControlTypeId, L"Page 1 content", .nowhere = TRUE, .offscreen = TRUE, .last = 1,
                    .id = L"UIA_AutomationId_Word_Content_Page_1"},
    [WPF_LINE] = {ROOT, UIA_EditControlTypeId, L"Subject", HAS(Value), 680, .app = WORD_AND_WPF, .framework = L"WPF"},
    [WPF_BOX] = {ROOT, UIA_EditControlTypeId, L"Body", HAS(Value), 700, .app = WORD_AND_WPF, .framework = L"WPF", .height = 120},
    [EDITABLE] = {ROOT, UIA_GroupControlTypeId, L"Comment", HAS(Text), 830, L"Hello", .app = BROWSER, .aria = L"multiline=true", .focusable = TRUE},
    [CANVAS] = {ROOT, UIA_ImageControlTypeId, L"", 0, 850, .app = BROWSER, .aria = L"", .width = 300, .height = 150},
    [PHOTO] = {ROOT, UIA_ImageControlTypeId, L"A heron", 0, 1000, .app = BROWSER, .aria = L"", .width = 300, .height = 150},
    /* Outside its screen-reader mode, VS Code shows none of its text. */
    [VS_CODE] = {ROOT, UIA_EditControlTypeId, L"The editor is not accessible at this time.", HAS(Value) | HAS(Text), 1150, .app = BROWSER,
                 .aria = L"multiline=true"},
};

static LONG references, allocations, requests, subtreeRequests;
static int shownApp;
static HWND raised, overlay;
static HRESULT actionResult, subtreeResult, removed[NODES];
static DWORD actionDelay, transactionTimeout;
static BOOL cachedProperties[256];
static WCHAR actions[1024];

EXPORT int References(void) { return references; }
EXPORT int Allocations(void) { return allocations; }
/* The calls that would cross to the app on Windows. */
EXPORT int Requests(void) { return requests; }
EXPORT int TransactionTimeout(void) { return transactionTimeout; }
EXPORT void SetActionResult(HRESULT result, DWORD delay) { actionResult = result, actionDelay = delay; }
EXPORT void SetSubtreeResult(HRESULT result) { subtreeResult = result; }
/* With what a request for that node fails; S_OK brings it back. */
EXPORT void SetRemoved(int node, HRESULT result) { removed[node] = result; }
EXPORT void ShowEditors(BOOL shown) { nodes[REPORT].detached = nodes[CODE].detached = nodes[SEARCH].detached = !shown; }
EXPORT int SubtreeRequests(void) { return subtreeRequests; }
EXPORT void ShowApp(int app) { shownApp = app; }
/* Each action brings this window forward, as Chromium's and Calculator's do. */
EXPORT void SetRaised(int hwnd) { raised = (HWND)(INT_PTR)hwnd; }
/* This window answers every hit test, unless it is hidden from UI Automation. */
EXPORT void SetOverlay(int hwnd) { overlay = (HWND)(INT_PTR)hwnd; }
EXPORT void TakeActions(WCHAR *out) { lstrcpyW(out, actions), actions[0] = 0; }

HRESULT act(Object *self, const WCHAR *action) {
  if (lstrlenW(actions) < 800) wsprintfW(actions + lstrlenW(actions), L"%s %s;", action, nodes[self->node].name);
  HRESULT result = actionResult;
  if (raised) SetForegroundWindow(raised), SendMessageW(raised, WM_NULL, 0, 0);
  if (actionDelay) Sleep(actionDelay);
  return result;
}

ULONG WINAPI addRef(Object *self) {
  InterlockedIncrement(&references);
  return InterlockedIncrement(&self->references);
}

ULONG WINAPI release(Object *self) {
  InterlockedDecrement(&references);
  LONG left = InterlockedDecrement(&self->references);
  /* A use after the last release must crash, not pass. */
  if (left == 0) SecureZeroMemory(self, sizeof *self), free(self);
  return left;
}

HRESULT WINAPI query(Object *self, REFIID iid, void **out) {
  *out = IsEqualIID(iid, &IID_IUIAutomation2) ? self : NULL;
  return *out ? (addRef(self), S_OK) : E_NOINTERFACE;
}

HRESULT create(const void *vtable, Object initial, void *out) {
  Object *object = malloc(sizeof *object);
  *object = initial;
  object->vtable = vtable, object->references = 0;
  addRef(object);
  return *(Object **)out = object, S_OK;
}

BSTR handOutText(const WCHAR *text, int length) {
  InterlockedIncrement(&allocations);
  return SysAllocStringLen(text, length < 0 ? lstrlenW(text) : length);
}

SAFEARRAY *handOutArray(VARTYPE type, int count, const void *values) {
  InterlockedIncrement(&allocations);
  SAFEARRAY *array = SafeArrayCreateVector(type, 0, count);
  memcpy(array->pvData, values, count * array->cbElements);
  return array;
}

static IUnknownVtbl plainTable = {UNKNOWN};

static HRESULT WINAPI cachedProperty(Object *self, PROPERTYID id, BOOL ignoreDefault, VARIANT *out) {
  Node *node = &nodes[self->node];
  if (!self->scope || !ignoreDefault || !cachedProperties[id - UIA_RuntimeIdPropertyId]) return E_INVALIDARG;
#define GIVE(property, when, type, value) \
  if (id == UIA_##property##PropertyId && (when)) return V_VT(out) = VT_##type, V_##type(out) = (value), S_OK
#define GIVE_ARRAY(property, type, count, ...) \
  if (id == UIA_##property##PropertyId) \
  return V_VT(out) = VT_ARRAY | VT_##type, V_ARRAY(out) = handOutArray(VT_##type, count, __VA_ARGS__), S_OK
#define WITH(name) (node->patterns & HAS(name))
#define FLAG(value) ((value) ? VARIANT_TRUE : VARIANT_FALSE)
  GIVE_ARRAY(RuntimeId, I4, 2, (int[]){7, self->node});
  GIVE_ARRAY(BoundingRectangle, R8, 4, node->nowhere ? (double[4]){0} : (double[]){-1900, node->top, node->width ?: 100, node->height ?: 20});
  GIVE(ClassName, node->className, BSTR, handOutText(node->className, -1));
  GIVE(AutomationId, node->id, BSTR, handOutText(node->id, -1));
  GIVE(FrameworkId, node->framework, BSTR, handOutText(node->framework, -1));
  GIVE(ControlType, TRUE, I4, node->type);
  GIVE(Name, TRUE, BSTR, handOutText(node->name, -1));
  GIVE(FrameworkId, node->aria, BSTR, handOutText(L"Chrome", -1));
  GIVE(AriaProperties, node->aria, BSTR, handOutText(node->aria, -1));
  GIVE(IsEnabled, TRUE, BOOL, VARIANT_TRUE);
  GIVE(IsPassword, TRUE, BOOL, FLAG(node->password));
  GIVE(IsOffscreen, TRUE, BOOL, FLAG(node->offscreen));
  GIVE(IsKeyboardFocusable, self->node == NAME || node->focusable, BOOL, VARIANT_TRUE);
  GIVE(HasKeyboardFocus, self->node == CELL, BOOL, VARIANT_TRUE);
  GIVE(IsInvokePatternAvailable, TRUE, BOOL, FLAG(WITH(Invoke)));
  GIVE(IsScrollPatternAvailable, TRUE, BOOL, FLAG(WITH(Scroll)));
  GIVE(IsScrollItemPatternAvailable, TRUE, BOOL, FLAG(WITH(ScrollItem)));
  GIVE(ValueValue, WITH(Value), BSTR, handOutText(node->value, -1));
  GIVE(ValueIsReadOnly, WITH(Value), BOOL, VARIANT_FALSE);
  GIVE(RangeValueValue, WITH(RangeValue), R8, node->number);
  GIVE(RangeValueMinimum, WITH(RangeValue), R8, 0);
  GIVE(RangeValueMaximum, WITH(RangeValue), R8, 10);
  GIVE(RangeValueIsReadOnly, WITH(RangeValue), BOOL, VARIANT_FALSE);
  GIVE(ToggleToggleState, WITH(Toggle), I4, node->on ? ToggleState_On : ToggleState_Off);
  GIVE(SelectionItemIsSelected, WITH(SelectionItem), BOOL, FLAG(node->on));
  GIVE(ExpandCollapseExpandCollapseState, WITH(ExpandCollapse), I4, node->on);
  GIVE(GridRowCount, WITH(Grid), I4, 10000);
  GIVE(GridColumnCount, WITH(Grid), I4, 3);
  GIVE(GridItemColumn, self->node == CELL, I4, 0);
  GIVE(WindowIsModal, WITH(Window), BOOL, VARIANT_TRUE);
  GIVE(LegacyIAccessibleDefaultAction, WITH(LegacyIAccessible), BSTR, handOutText(L"Press", -1));
  /* "Not supported" is an object, which the caller must release like any other. */
  V_VT(out) = VT_UNKNOWN;
  return create(&plainTable, (Object){0}, &V_UNKNOWN(out));
}

/* A closed combo box has no options. */
static int childAfter(int parent, int previous) {
  if (parent == COLOUR && !nodes[COLOUR].on) return NONE;
  for (int node = previous + 1; node < NODES; node++)
    if (nodes[node].parent == parent && !nodes[node].detached && !removed[node] && (!nodes[node].app || nodes[node].app == shownApp))
      return node;
  return NONE;
}

static HRESULT fetch(int node, Object *request, void *out) {
  InterlockedIncrement(&requests);
  if (node != NONE && removed[node]) return removed[node];
  if (request->scope == TreeScope_Subtree) InterlockedIncrement(&subtreeRequests);
  if (request->scope == TreeScope_Subtree && shownApp == EXCEL) return UIA_E_TIMEOUT;
  if (request->scope == TreeScope_Subtree && subtreeResult) return subtreeResult;
  return createElement(node, request->scope, out);
}

static HRESULT WINAPI update(Object *self, Object *request, void *out) { return fetch(self->node, request, out); }
static HRESULT WINAPI setFocus(Object *self) { return act(self, L"focus"); }
static HRESULT WINAPI pattern(Object *self, PATTERNID id, REFIID iid, void **out) {
  return createPattern(self->node, id, iid, out);
}

static HRESULT children(int parent, int scope, void **out) {
  Object list = {.scope = scope};
  for (int node = NONE; (node = childAfter(parent, node)) != NONE;) list.items[list.end++] = node;
  return list.end ? createElements(list, out) : (*out = NULL, S_OK);
}

static HRESULT WINAPI cachedChildren(Object *self, void **out) {
  return self->scope == TreeScope_Subtree ? children(self->node, self->scope, out) : E_INVALIDARG;
}

static HRESULT WINAPI findAll(Object *self, int scope, Object *condition, Object *request, void **out) {
  InterlockedIncrement(&requests);
  return scope == TreeScope_Children ? children(self->node, request->scope, out) : E_INVALIDARG;
}

static IUIAutomationElementVtbl elementTable = {
    UNKNOWN, .SetFocus = (void *)setFocus, .BuildUpdatedCache = (void *)update, .GetCurrentPatternAs = (void *)pattern,
    .GetCachedPropertyValueEx = (void *)cachedProperty, .GetCachedChildren = (void *)cachedChildren,
    .FindAllBuildCache = (void *)findAll};

HRESULT createElement(int node, int scope, void *out) {
  return node == NONE ? (*(void **)out = NULL, S_OK) : create(&elementTable, (Object){.node = node, .scope = scope}, out);
}

static HRESULT WINAPI length(Object *self, int *out) { return *out = self->end, S_OK; }
static HRESULT WINAPI item(Object *self, int index, void *out) { return createElement(self->items[index], self->scope, out); }
static IUIAutomationElementArrayVtbl arrayTable = {UNKNOWN, .get_Length = (void *)length, .GetElement = (void *)item};
HRESULT createElements(Object list, void *out) { return create(&arrayTable, list, out); }

static HRESULT WINAPI addProperty(Object *self, PROPERTYID id) {
  return cachedProperties[id - UIA_RuntimeIdPropertyId] = TRUE, S_OK;
}
static HRESULT WINAPI setScope(Object *self, int scope) { return self->scope = scope, S_OK; }
static IUIAutomationCacheRequestVtbl requestTable = {UNKNOWN, .AddProperty = (void *)addProperty, .put_TreeScope = (void *)setScope};

static HRESULT WINAPI parent(Object *self, Object *of, Object *request, void *out) {
  return fetch(nodes[of->node].parent, request, out);
}
static HRESULT WINAPI firstChild(Object *self, Object *of, Object *request, void *out) {
  return fetch(childAfter(of->node, NONE), request, out);
}
static HRESULT WINAPI nextSibling(Object *self, Object *of, Object *request, void *out) {
  return fetch(childAfter(nodes[of->node].parent, of->node), request, out);
}
static IUIAutomationTreeWalkerVtbl walkerTable = {UNKNOWN, .GetParentElementBuildCache = (void *)parent,
    .GetFirstChildElementBuildCache = (void *)firstChild, .GetNextSiblingElementBuildCache = (void *)nextSibling};

static HRESULT WINAPI fromHandle(Object *self, UIA_HWND hwnd, void *out) { return createElement(ROOT, 0, out); }
static HRESULT WINAPI focused(Object *self, Object *request, void *out) { return fetch(CELL, request, out); }
static HRESULT WINAPI fromPoint(Object *self, POINT point, Object *request, void *out) {
  if (overlay && GetPropW(overlay, L"UIA_WindowVisibilityOverridden") != (HANDLE)2) return fetch(NONE, request, out);
  int node = SEARCH;
  while (node > ROOT && (point.x >= -1800 || nodes[node].nowhere || point.y < nodes[node].top || point.y >= nodes[node].top + 20)) node--;
  return fetch(node, request, out);
}
static HRESULT WINAPI condition(Object *self, void *out) { return create(&plainTable, (Object){0}, out); }
static HRESULT WINAPI walker(Object *self, Object *filter, void *out) { return create(&walkerTable, (Object){0}, out); }
static HRESULT WINAPI request(Object *self, void *out) { return create(&requestTable, (Object){.scope = TreeScope_Element}, out); }
static HRESULT WINAPI ignoreSetting(Object *self, DWORD value) { return S_OK; }
static HRESULT WINAPI setTimeout(Object *self, DWORD value) { return transactionTimeout = value, S_OK; }

static IUIAutomation2Vtbl automationTable = {
    UNKNOWN, .ElementFromHandle = (void *)fromHandle, .ElementFromPointBuildCache = (void *)fromPoint,
    .GetFocusedElementBuildCache = (void *)focused, .get_ControlViewCondition = (void *)condition,
    .CreateTreeWalker = (void *)walker, .CreateCacheRequest = (void *)request, .put_AutoSetFocus = (void *)ignoreSetting,
    .put_ConnectionTimeout = (void *)ignoreSetting, .put_TransactionTimeout = (void *)setTimeout};

EXPORT HRESULT CreateAutomation(void *out) { return create(&automationTable, (Object){0}, out); }
