const STOPS = '.stop';

/** The control that last had the focus, then what to fall back on if it goes: the stops before it, the nearest first. */
let trail: HTMLElement[] = [];

/** Keeps the keyboard's place while the page changes under it. */
export function manageFocus(): void {
  document.addEventListener('keydown', navigate);
  document.addEventListener('focusin', ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    const isBefore = (stop: HTMLElement): boolean =>
      Boolean(stop.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING);
    trail = [target, ...stops().filter(isBefore).reverse()];
  });
  new MutationObserver(() => {
    if (document.hasFocus() && document.activeElement === document.body && trail[0]?.isConnected === false)
      restoreFocus();
  }).observe(document.body, { childList: true, subtree: true });
}

export function restoreFocus(): void {
  trail.find(({ isConnected }) => isConnected)?.focus();
}

function stops(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(STOPS)];
}

/** The arrow keys go from row to row, and open and close them, as in the editor's own trees. */
function navigate(event: KeyboardEvent): void {
  const { target, key } = event;
  if (!(target instanceof HTMLElement) || !target.matches(STOPS)) return;
  const all = stops();
  const at = all.indexOf(target);
  const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: all.length - 1 }[key];
  if (next !== undefined) {
    event.preventDefault();
    all[next]?.focus();
  } else if (key === { true: 'ArrowLeft', false: 'ArrowRight' }[target.ariaExpanded ?? '']) target.click();
}
