export type Theme = "system" | "light" | "dark";

/** Runs before the first paint, so that a chosen theme never flashes the other one. */
export const RESTORE_THEME = `try{document.documentElement.dataset.theme=localStorage.theme??"system"}catch{}`;

export function setTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem("theme", theme);
}
