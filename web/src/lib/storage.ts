/** The browser's local storage. Where the user has forbidden it, values last as long as the page. */

const unsaved = new Map<string, string>();

export function recall(key: string): string | null {
  try {
    return unsaved.get(key) ?? localStorage.getItem(`prequel.${key}`);
  } catch {
    return null;
  }
}

export function remember(key: string, value: string): void {
  try {
    localStorage.setItem(`prequel.${key}`, value);
  } catch {
    unsaved.set(key, value);
  }
}
