// Runs once for the whole window: the theme switch, the keyboard and the closing of menus.
() => {
  const THEME = "tieout theme";
  const SHORTCUTS = { "[": "#page [rel=prev]", "]": "#page [rel=next]" };
  const saved = localStorage.getItem(THEME);
  if (saved) document.body.classList.toggle("dark", saved === "dark");

  function closeMenus(except) {
    for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu === except;
  }

  document.addEventListener("click", ({ target }) => {
    closeMenus(target.closest("a") ? null : target.closest("details.menu"));
    if (target.closest("#theme")) localStorage.setItem(THEME, document.body.classList.toggle("dark") ? "dark" : "light");
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      (event.target.closest("details.menu")?.firstElementChild ?? document.getElementById("theme")).focus();
      closeMenus();
    }
    if (event.target.matches("input, textarea, select") || event.ctrlKey || event.metaKey) return;
    if (event.key === "/") {
      event.preventDefault();
      document.querySelector("#question :is(input, textarea)").focus();
    }
    if (event.key in SHORTCUTS) document.querySelector(SHORTCUTS[event.key])?.click();
  });
}
