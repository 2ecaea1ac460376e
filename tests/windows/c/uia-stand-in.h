/* A stand-in for Windows' UI Automation client, with what Wine lacks. Its vtables are laid out by the headers, and a
   slot that it does not fill crashes the caller. It tests our marshalling and ownership, not Windows' behaviour. */
#define COBJMACROS
#include <windows.h>
#include <uiautomation.h>
#include <uiautomationcoreapi.h>

#define EXPORT __declspec(dllexport)
#define HAS(name) (1 << (UIA_##name##PatternId - UIA_InvokePatternId))
#define UNKNOWN .QueryInterface = (void *)query, .AddRef = (void *)addRef, .Release = (void *)release

enum { MAX_NODES = 32, NONE = -1 };

typedef struct {
  int parent, type;
  const WCHAR *name;
  int patterns;
  double top;
  WCHAR value[64];
  double number;
  BOOL on, password, offscreen, nowhere, detached;
  /* A page's text is this span of its parent's. */
  int first, last;
  const WCHAR *aria, *className, *id, *framework;
  /* Shown only after `ShowApp` with this number. */
  int app;
  double width, height;
  BOOL focusable;
} Node;

/* Every interface is one of these. */
typedef struct {
  const void *vtable;
  LONG references;
  int node;
  /* For an element, the scope that was cached (0 for none); for a request, the scope that it asks for. */
  int scope;
  /* For a text range, its ends; for an array, `end` items. */
  int start, end, items[MAX_NODES];
} Object;

enum { ROOT, SAVE, NAME, SECRET, AGREE, VOLUME, COLOUR, RED, GREEN, NOTES, SHEET, PANE, FAR_AWAY, LISTED, OLD, HIDDEN, CELL,
       REPORT, PAGE, CODE, SEARCH, GRID, HEADING, A3, MERGED, LIST_OBJECT, B4, SCROLLER, INNER_SCROLLER,
       BLANK_DOCUMENT, BLANK_PAGE, WPF_LINE, WPF_BOX, EDITABLE, CANVAS, PHOTO, VS_CODE, NODES };
enum { EXCEL = 1, WORD_AND_WPF, BROWSER };
extern Node nodes[NODES];

HRESULT WINAPI query(Object *self, REFIID iid, void **out);
ULONG WINAPI addRef(Object *self);
ULONG WINAPI release(Object *self);
HRESULT create(const void *vtable, Object initial, void *out);
HRESULT createElement(int node, int scope, void *out);
HRESULT createElements(Object list, void *out);
HRESULT createPattern(int node, PATTERNID id, REFIID iid, void **out);
BSTR handOutText(const WCHAR *text, int length);
SAFEARRAY *handOutArray(VARTYPE type, int count, const void *values);
/* Notes an action for the test, and answers as `SetActionResult` said. */
HRESULT act(Object *self, const WCHAR *action);
