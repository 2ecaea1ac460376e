import { createContext, type ReactNode, useContext, useState } from 'react';
import { messageOf } from '../../main/core/errors.js';
import { Button } from '../design/controls.js';
import { Notice } from '../design/surfaces.js';
import { useRecent } from '../design/time.js';

const SUCCESS_MS = 6000;

interface Toast {
  tone: 'good' | 'danger';
  text: string;
}

const ToastContext = createContext<(toast: Toast | undefined) => void>(() => undefined);

/** One message at a time. A failure stays until it is dismissed or the next action begins. */
export function Toasts({ children }: { children: ReactNode }): ReactNode {
  const [toast, setToast] = useState<Toast>();
  const recent = useRecent(toast, SUCCESS_MS);
  return (
    <ToastContext value={setToast}>
      {children}
      <div className="toast" aria-live="polite">
        {toast && (recent || toast.tone === 'danger') && (
          <Notice
            tone={toast.tone}
            actions={<Button look="quiet" icon="close" label="Dismiss" onClick={() => setToast(undefined)} />}
          >
            {toast.text}
          </Notice>
        )}
      </div>
    </ToastContext>
  );
}

/** Runs what a person asked for, and shows its failure, or the message that it gives. */
export function useAction(): { busy: boolean; run: (work: () => Promise<string | void>) => void } {
  const show = useContext(ToastContext);
  const [busy, setBusy] = useState(false);
  const run = (work: () => Promise<string | void>): void => {
    show(undefined);
    setBusy(true);
    work()
      .then((text) => text && show({ tone: 'good', text }))
      .catch((error: unknown) => show({ tone: 'danger', text: messageOf(error) }))
      .finally(() => setBusy(false));
  };
  return { busy, run };
}
