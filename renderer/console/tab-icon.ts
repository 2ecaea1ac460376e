import { useEffect } from 'react';
import type { Activity } from '../../main/supervision/supervisor/api.js';
import logo from '../../resources/icons/icon.svg';
import paused from '../../resources/icons/tray/paused.png';
import waiting from '../../resources/icons/tray/waiting.png';

/** A tab in the background says by its icon that a prompt waits, since its title must stay as it is. */
export function useTabIcon(activity: Activity | undefined): void {
  const icon = activity === 'waiting' ? waiting : activity === 'paused' ? paused : logo;
  useEffect(() => {
    document.querySelector<HTMLLinkElement>('link[rel=icon]')!.href = icon;
  }, [icon]);
}
