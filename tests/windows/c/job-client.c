// A client as Codex is one: it runs a command in a job that cannot be left, and kills the job when the command ends.
// Wine has no shell by default, so this stands in for that too.
#include <stdio.h>
#include <windows.h>

BOOL WINAPI SetShellWindow(HWND window);

int WINAPI wWinMain(HINSTANCE instance, HINSTANCE previous, PWSTR command, int show) {
  if (!GetShellWindow()) SetShellWindow(CreateWindowW(L"STATIC", L"Shell", WS_POPUP, 0, 0, 1, 1, 0, 0, instance, 0));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  HANDLE job = CreateJobObjectW(NULL, NULL);
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);

  STARTUPINFOW startup = {sizeof startup};
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdOutput = startup.hStdError = GetStdHandle(STD_OUTPUT_HANDLE);
  PROCESS_INFORMATION child;
  if (!CreateProcessW(NULL, command, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup, &child)) return 1;
  if (!AssignProcessToJobObject(job, child.hProcess)) return 2;
  ResumeThread(child.hThread);
  MSG message;
  while (MsgWaitForMultipleObjects(1, &child.hProcess, FALSE, INFINITE, QS_ALLINPUT) != WAIT_OBJECT_0)
    while (PeekMessageW(&message, NULL, 0, 0, PM_REMOVE)) DispatchMessageW(&message);
  TerminateJobObject(job, 1);
  printf("job ended\n");
  return 0;
}
