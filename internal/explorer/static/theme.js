// The theme follows the system until the user picks one. The server reads the choice from a cookie.

const secondsInYear = 365 * 24 * 60 * 60;

export function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
  document.cookie = `heapscope-theme=${dataset.theme}; path=/; max-age=${secondsInYear}; samesite=strict`;
}
