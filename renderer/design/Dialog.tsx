import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from 'react';

/** Modal for as long as it is rendered. It opens with the focus on what has `data-first`, and gives it back after. */
export function Dialog(props: ComponentProps<'dialog'>): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current!;
    dialog.showModal();
    dialog.querySelector<HTMLElement>('[data-first]')?.focus();
    return () => dialog.close();
  }, []);
  // A press on the backdrop would take the focus, and with it Escape, from what is inside.
  return (
    <dialog
      ref={element}
      onMouseDown={(event) => event.target === event.currentTarget && event.preventDefault()}
      {...props}
    />
  );
}
