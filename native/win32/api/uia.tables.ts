import { Tables } from '../ffi/tables.js';

const tables = new Tables({ mingw: ['uiautomation.h', 'oleacc.h'] });

export const CLSID_CUIAutomation8 = tables.guid('CLSID_CUIAutomation8', 'e22ad333-b25f-460c-83d0-0581107395c9');

export const IUIAutomation = tables.comInterface('IUIAutomation', '30cbe57d-d9d0-452a-ab13-7ac5ac4825ee', {
  ElementFromHandle: [6, 'i32', 'word', 'pointer'],
  ElementFromPointBuildCache: [11, 'i32', 'i64', 'pointer', 'pointer'],
  GetFocusedElementBuildCache: [12, 'i32', 'pointer', 'pointer'],
  CreateTreeWalker: [13, 'i32', 'pointer', 'pointer'],
  get_ControlViewCondition: [18, 'i32', 'pointer'],
  CreateCacheRequest: [20, 'i32', 'pointer'],
});
export const IUIAutomation2 = tables.comInterface('IUIAutomation2', '34723aff-0c9d-49d0-9896-7ab52df8cd8a', {
  put_AutoSetFocus: [59, 'i32', 'i32'],
  put_ConnectionTimeout: [61, 'i32', 'u32'],
  put_TransactionTimeout: [63, 'i32', 'u32'],
});
export const IUIAutomationElement = tables.comInterface(
  'IUIAutomationElement',
  'd22108aa-8ac5-49a5-837b-37bbb3d7591e',
  {
    SetFocus: [3, 'i32'],
    FindAllBuildCache: [8, 'i32', 'i32', 'pointer', 'pointer', 'pointer'],
    BuildUpdatedCache: [9, 'i32', 'pointer', 'pointer'],
    GetCachedPropertyValueEx: [13, 'i32', 'i32', 'i32', 'pointer'],
    GetCurrentPatternAs: [14, 'i32', 'i32', 'pointer', 'pointer'],
    GetCachedChildren: [19, 'i32', 'pointer'],
  },
);
export const IUIAutomationElementArray = tables.comInterface(
  'IUIAutomationElementArray',
  '14314595-b4bc-4055-95f2-58f2e42c9855',
  { get_Length: [3, 'i32', 'pointer'], GetElement: [4, 'i32', 'i32', 'pointer'] },
);
export const IUIAutomationCondition = tables.comInterface(
  'IUIAutomationCondition',
  '352ffba8-0973-437c-a61f-f64cafd81df9',
  {},
);
export const IUIAutomationCacheRequest = tables.comInterface(
  'IUIAutomationCacheRequest',
  'b32a92b5-bc25-4078-9c08-d7ee95c48e03',
  { AddProperty: [3, 'i32', 'i32'], put_TreeScope: [7, 'i32', 'i32'] },
);
export const IUIAutomationTreeWalker = tables.comInterface(
  'IUIAutomationTreeWalker',
  '4042c624-389c-4afc-a630-9df854a541fc',
  {
    GetParentElementBuildCache: [9, 'i32', 'pointer', 'pointer', 'pointer'],
    GetFirstChildElementBuildCache: [10, 'i32', 'pointer', 'pointer', 'pointer'],
    GetNextSiblingElementBuildCache: [12, 'i32', 'pointer', 'pointer', 'pointer'],
  },
);

export const InvokePattern = tables.comInterface('IUIAutomationInvokePattern', 'fb377fbe-8ea6-46d5-9c73-6499642d3059', {
  Invoke: [3, 'i32'],
});
export const ValuePattern = tables.comInterface('IUIAutomationValuePattern', 'a94cd8b1-0844-4cd6-9d2d-640537ab39e9', {
  SetValue: [3, 'i32', 'pointer'],
});
export const RangeValuePattern = tables.comInterface(
  'IUIAutomationRangeValuePattern',
  '59213f4f-7346-49e5-b120-80555987a148',
  { SetValue: [3, 'i32', 'double'] },
);
export const TogglePattern = tables.comInterface('IUIAutomationTogglePattern', '94cf8058-9b8d-4ab9-8bfd-4cd0a33c8c70', {
  Toggle: [3, 'i32'],
});
export const SelectionItemPattern = tables.comInterface(
  'IUIAutomationSelectionItemPattern',
  'a8efa66a-0fda-421a-9194-38021f3578ea',
  { Select: [3, 'i32'] },
);
export const SelectionPattern = tables.comInterface(
  'IUIAutomationSelectionPattern',
  '5ed5202e-b2ac-47a6-b638-4b0bf140d78e',
  { GetCurrentSelection: [3, 'i32', 'pointer'] },
);
export const ExpandCollapsePattern = tables.comInterface(
  'IUIAutomationExpandCollapsePattern',
  '619be086-1f4e-4ee4-bafa-210128738730',
  { Expand: [3, 'i32'], Collapse: [4, 'i32'] },
);
export const ScrollPattern = tables.comInterface('IUIAutomationScrollPattern', '88f4d42a-e881-459d-a77c-73bbbb7e02dc', {
  Scroll: [3, 'i32', 'i32', 'i32'],
});
export const ScrollItemPattern = tables.comInterface(
  'IUIAutomationScrollItemPattern',
  'b488300f-d015-4f19-9c29-bb595e3645ef',
  { ScrollIntoView: [3, 'i32'] },
);
export const TextPattern = tables.comInterface('IUIAutomationTextPattern', '32eba289-3583-42c9-9c59-3b6d9a1e9b6a', {
  RangeFromChild: [4, 'i32', 'pointer', 'pointer'],
  GetSelection: [5, 'i32', 'pointer'],
  GetVisibleRanges: [6, 'i32', 'pointer'],
  get_DocumentRange: [7, 'i32', 'pointer'],
});
export const IUIAutomationTextRange = tables.comInterface(
  'IUIAutomationTextRange',
  'a543cc6a-f4ae-494b-8239-c814481187a8',
  {
    Clone: [3, 'i32', 'pointer'],
    CompareEndpoints: [5, 'i32', 'i32', 'pointer', 'i32', 'pointer'],
    FindText: [8, 'i32', 'pointer', 'i32', 'i32', 'pointer'],
    GetBoundingRectangles: [10, 'i32', 'pointer'],
    GetText: [12, 'i32', 'i32', 'pointer'],
    MoveEndpointByUnit: [14, 'i32', 'i32', 'i32', 'i32', 'pointer'],
    MoveEndpointByRange: [15, 'i32', 'i32', 'pointer', 'i32'],
    Select: [16, 'i32'],
  },
);
export const IUIAutomationTextRangeArray = tables.comInterface(
  'IUIAutomationTextRangeArray',
  'ce4ae76a-e717-4c98-81ea-47371d028eb6',
  { get_Length: [3, 'i32', 'pointer'], GetElement: [4, 'i32', 'i32', 'pointer'] },
);
export const GridPattern = tables.comInterface('IUIAutomationGridPattern', '414c3cdc-856b-4f5b-8538-3131c6302550', {
  GetItem: [3, 'i32', 'i32', 'i32', 'pointer'],
});
export const LegacyPattern = tables.comInterface(
  'IUIAutomationLegacyIAccessiblePattern',
  '828055ad-355b-4435-86d5-3b51c14a9b1b',
  { Select: [3, 'i32', 'i32'], DoDefaultAction: [4, 'i32'], SetValue: [5, 'i32', 'text'] },
);

// prettier-ignore
export const PATTERN = tables.constants('UIA_*PatternId', {
  Invoke: 10000, Selection: 10001, Value: 10002, RangeValue: 10003, Scroll: 10004, ExpandCollapse: 10005, Grid: 10006,
  SelectionItem: 10010, Text: 10014, Toggle: 10015, ScrollItem: 10017, LegacyIAccessible: 10018,
});
/** All of these are cached with every element. */
// prettier-ignore
export const PROPERTY = tables.constants('UIA_*PropertyId', {
  RuntimeId: 30000, BoundingRectangle: 30001, ControlType: 30003, Name: 30005,
  HasKeyboardFocus: 30008, IsKeyboardFocusable: 30009, IsEnabled: 30010, AutomationId: 30011, ClassName: 30012,
  HelpText: 30013, IsPassword: 30019, NativeWindowHandle: 30020, IsOffscreen: 30022, FrameworkId: 30024,
  IsRequiredForForm: 30025, IsInvokePatternAvailable: 30031,
  IsScrollPatternAvailable: 30034, IsScrollItemPatternAvailable: 30035,
  ValueValue: 30045, ValueIsReadOnly: 30046, RangeValueValue: 30047,
  RangeValueIsReadOnly: 30048, RangeValueMinimum: 30049, RangeValueMaximum: 30050, GridRowCount: 30062,
  GridColumnCount: 30063, GridItemColumn: 30065, ExpandCollapseExpandCollapseState: 30070, WindowIsModal: 30077,
  SelectionItemIsSelected: 30079, ToggleToggleState: 30086, LegacyIAccessibleState: 30096,
  LegacyIAccessibleDefaultAction: 30100, AriaRole: 30101, AriaProperties: 30102, SpreadsheetItemFormula: 30129,
});
// prettier-ignore
export const CONTROL = tables.constants('UIA_*ControlTypeId', {
  Button: 50000, CheckBox: 50002, ComboBox: 50003, Edit: 50004, Hyperlink: 50005, Image: 50006, ListItem: 50007,
  List: 50008, Menu: 50009, MenuBar: 50010, MenuItem: 50011, ProgressBar: 50012, RadioButton: 50013, ScrollBar: 50014,
  Slider: 50015, Spinner: 50016, StatusBar: 50017, Tab: 50018, TabItem: 50019, Text: 50020, ToolBar: 50021,
  ToolTip: 50022, Tree: 50023, TreeItem: 50024, DataGrid: 50028, DataItem: 50029, Document: 50030, SplitButton: 50031,
  Window: 50032, HeaderItem: 50035, Table: 50036, TitleBar: 50037, Separator: 50038, AppBar: 50040,
});
export const UIA_E = tables.constants('UIA_E_*', {
  ELEMENTNOTENABLED: 0x80040200,
  ELEMENTNOTAVAILABLE: 0x80040201,
  NOTSUPPORTED: 0x80040204,
  INVALIDOPERATION: 0x80131509,
  TIMEOUT: 0x80131505,
});
export const TREE_SCOPE = tables.constants('TreeScope_*', { Children: 2, Subtree: 7 });
export const TOGGLE_STATE = tables.constants('ToggleState_*', { On: 1, Indeterminate: 2 });
export const EXPAND_STATE = tables.constants('ExpandCollapseState_*', { Collapsed: 0, LeafNode: 3 });
export const SCROLL = tables.constants('ScrollAmount_*', { LargeDecrement: 0, NoAmount: 2, LargeIncrement: 3 });
export const ENDPOINT = tables.constants('TextPatternRangeEndpoint_*', { Start: 0, End: 1 });
export const TEXT_UNIT = tables.constants('TextUnit_*', { Character: 0 });
export const LEGACY = tables.constants('*', {
  STATE_SYSTEM_CHECKED: 0x10,
  STATE_SYSTEM_DEFAULT: 0x100,
  STATE_SYSTEM_BUSY: 0x800,
  SELFLAG_TAKESELECTION: 0x2,
});
export const OBJID = tables.constants('OBJID_*', { CLIENT: -4, CARET: -8, CURSOR: -9 });
