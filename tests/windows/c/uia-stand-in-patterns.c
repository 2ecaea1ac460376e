#include "uia-stand-in.h"

#define NODE nodes[self->node]

static HRESULT WINAPI invoke(Object *self) { return act(self, L"invoke"); }
static HRESULT WINAPI doDefault(Object *self) { return act(self, L"default"); }
static HRESULT WINAPI reveal(Object *self) { return act(self, L"reveal"); }
static HRESULT WINAPI toggle(Object *self) { return NODE.on = !NODE.on, act(self, L"toggle"); }
static HRESULT WINAPI expand(Object *self) { return NODE.on = TRUE, act(self, L"expand"); }
static HRESULT WINAPI collapse(Object *self) { return NODE.on = FALSE, act(self, L"collapse"); }
static HRESULT WINAPI setNumber(Object *self, double value) { return NODE.number = value, act(self, L"number"); }
static HRESULT WINAPI legacyValue(Object *self, const WCHAR *value) { return act(self, value); }
static HRESULT WINAPI legacySelect(Object *self, LONG flags) { return act(self, flags == SELFLAG_TAKESELECTION ? L"take" : L"?"); }

static HRESULT WINAPI setText(Object *self, BSTR value) {
  lstrcpynW(NODE.value, value, min(SysStringLen(value) + 1, ARRAYSIZE(NODE.value)));
  return act(self, L"text");
}

static HRESULT WINAPI choose(Object *self) {
  nodes[RED].on = self->node == RED, nodes[GREEN].on = self->node == GREEN;
  return act(self, L"select");
}

static HRESULT WINAPI selection(Object *self, void *out) {
  return createElements((Object){.end = 1, .items = {nodes[RED].on ? RED : GREEN}}, out);
}

static HRESULT WINAPI scroll(Object *self, enum ScrollAmount across, enum ScrollAmount down) {
  if (across == ScrollAmount_NoAmount && down == ScrollAmount_LargeIncrement) nodes[FAR_AWAY].top -= 20;
  return act(self, L"page");
}

static HRESULT WINAPI cell(Object *self, int row, int column, void *out) {
  wsprintfW(nodes[CELL].value, L"r%dc%d", row, column);
  return createElement(CELL, 0, out);
}

static HRESULT WINAPI rangeText(Object *self, int limit, BSTR *out) {
  return *out = handOutText(NODE.value + self->start, min((UINT)limit, self->end - self->start)), S_OK;
}

static HRESULT WINAPI findText(Object *self, BSTR text, BOOL backward, BOOL ignoreCase, void **out) {
  int length = SysStringLen(text);
  for (int at = self->start; !backward && at + length <= self->end; at++)
    if (CompareStringOrdinal(NODE.value + at, length, text, length, ignoreCase) == CSTR_EQUAL)
      return create(self->vtable, (Object){.node = self->node, .start = at, .end = at + length}, out);
  return *out = NULL, S_OK;
}

static HRESULT WINAPI rectangles(Object *self, SAFEARRAY **out) {
  return *out = handOutArray(VT_R8, 4, (double[]){self->start * 10, NODE.top, (self->end - self->start) * 10, 20}), S_OK;
}

static int *endOf(Object *range, int endpoint) { return endpoint == TextPatternRangeEndpoint_Start ? &range->start : &range->end; }

/* An end that crosses the other takes it along. */
static HRESULT place(Object *self, int endpoint, int position) {
  *endOf(self, endpoint) = position;
  if (self->start > self->end) self->start = self->end = position;
  return S_OK;
}

static HRESULT WINAPI moveEnd(Object *self, int ours, Object *other, int theirs) { return place(self, ours, *endOf(other, theirs)); }
static HRESULT WINAPI compareEnds(Object *self, int ours, Object *other, int theirs, int *out) {
  return *out = *endOf(self, ours) - *endOf(other, theirs), S_OK;
}
static HRESULT WINAPI clone(Object *self, void *out) { return create(self->vtable, *self, out); }

/* A surrogate pair is one character, and so is CR LF. */
static HRESULT WINAPI moveByUnit(Object *self, int endpoint, enum TextUnit unit, int count, int *moved) {
  if (unit != TextUnit_Character) return E_INVALIDARG;
  const WCHAR *text = NODE.value;
  int at = *endOf(self, endpoint), step = count < 0 ? -1 : 1;
  for (*moved = 0; *moved != count && at != (step < 0 ? 0 : lstrlenW(text)); *moved += step) {
    at += step;
    if (at > 0 && (IS_LOW_SURROGATE(text[at]) || (text[at] == L'\n' && text[at - 1] == L'\r'))) at += step;
  }
  return place(self, endpoint, at);
}

static struct { BOOL made; int start, end; } selections[NODES];
EXPORT void ForgetSelections(void) { ZeroMemory(selections, sizeof selections); }
static HRESULT WINAPI selectRange(Object *self) {
  WCHAR action[32];
  selections[self->node].made = TRUE, selections[self->node].start = self->start, selections[self->node].end = self->end;
  return wsprintfW(action, L"%d-%d", self->start, self->end), act(self, action);
}

static IUIAutomationTextRangeVtbl rangeTable = {UNKNOWN, .GetText = (void *)rangeText, .FindText = (void *)findText,
    .GetBoundingRectangles = (void *)rectangles, .MoveEndpointByRange = (void *)moveEnd, .Clone = (void *)clone,
    .CompareEndpoints = (void *)compareEnds, .MoveEndpointByUnit = (void *)moveByUnit, .Select = (void *)selectRange};

static HRESULT WINAPI childRange(Object *self, Object *child, void *out) {
  Node *page = &nodes[child->node];
  if (page->parent != self->node) return E_INVALIDARG;
  return create(&rangeTable, (Object){.node = self->node, .start = page->first, .end = page->last}, out);
}

/* The first word of each line, until a range is selected. */
static int selectedLines = 1;
EXPORT void SetSelectedLines(int count) { selectedLines = count; }
static HRESULT WINAPI rangeCount(Object *self, int *out) { return *out = selectedLines, S_OK; }
static HRESULT WINAPI rangeAt(Object *self, int index, void *out) {
  if (selections[self->node].made)
    return create(&rangeTable, (Object){.node = self->node, .start = selections[self->node].start, .end = selections[self->node].end}, out);
  return create(&rangeTable, (Object){.node = self->node, .start = index * 10, .end = index * 10 + 3}, out);
}
static IUIAutomationTextRangeArrayVtbl rangesTable = {UNKNOWN, .get_Length = (void *)rangeCount, .GetElement = (void *)rangeAt};

static HRESULT WINAPI document(Object *self, void *out) {
  return create(&rangeTable, (Object){.node = self->node, .end = lstrlenW(NODE.value)}, out);
}
static HRESULT WINAPI firstWords(Object *self, void *out) { return create(&rangesTable, (Object){.node = self->node}, out); }

HRESULT createPattern(int node, PATTERNID id, REFIID iid, void **out) {
#define OFFER(name, ...) \
  if (id == UIA_##name##PatternId && nodes[node].patterns & HAS(name)) { \
    static IUIAutomation##name##PatternVtbl table = {UNKNOWN, __VA_ARGS__}; \
    return IsEqualIID(iid, &IID_IUIAutomation##name##Pattern) ? create(&table, (Object){.node = node}, out) : E_NOINTERFACE; \
  }
  OFFER(Invoke, .Invoke = (void *)invoke)
  OFFER(Value, .SetValue = (void *)setText)
  OFFER(RangeValue, .SetValue = (void *)setNumber)
  OFFER(Toggle, .Toggle = (void *)toggle)
  OFFER(Selection, .GetCurrentSelection = (void *)selection)
  OFFER(SelectionItem, .Select = (void *)choose)
  OFFER(ExpandCollapse, .Expand = (void *)expand, .Collapse = (void *)collapse)
  OFFER(Scroll, .Scroll = (void *)scroll)
  OFFER(ScrollItem, .ScrollIntoView = (void *)reveal)
  OFFER(Grid, .GetItem = (void *)cell)
  OFFER(Text, .get_DocumentRange = (void *)document, .GetSelection = (void *)firstWords, .GetVisibleRanges = (void *)firstWords,
        .RangeFromChild = (void *)childRange)
  OFFER(LegacyIAccessible, .DoDefaultAction = (void *)doDefault, .Select = (void *)legacySelect, .SetValue = (void *)legacyValue)
  return *out = NULL, S_OK;
}
