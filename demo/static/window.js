// Runs once for the whole window: the masthead's switches, the keyboard and the closing of menus.
() => {
  const [THEME, DRAFT] = ["tieout theme", "tieout draft"];
  const QUESTION = "#question textarea";
  const PRESSED = { "[": "#page [rel=prev]", "]": "#page [rel=next]" };
  const FOCUSED = { "/": QUESTION, f: "#page [type=search]", p: "#page .cell[tabindex='0']" };
  const saved = localStorage.getItem(THEME);
  if (saved) document.body.classList.toggle("dark", saved === "dark");

  // Once the login has ended, or another has signed in, this page is no longer theirs to see.
  const fetchAsUsual = window.fetch;
  window.fetch = async (...request) => {
    const response = await fetchAsUsual(...request);
    if (response.status === 401) location.assign("/login");
    return response;
  };

  function closeMenus(except) {
    for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu === except;
  }

  function typeQuestion(text) {
    const box = document.querySelector(QUESTION);
    if (!box) return requestAnimationFrame(() => typeQuestion(text));
    box.value = text;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // Gradio reloads the page when the server comes back, which would lose a half-typed question.
  if (sessionStorage.getItem(DRAFT)) typeQuestion(sessionStorage.getItem(DRAFT));
  window.addEventListener("pagehide", () => sessionStorage.setItem(DRAFT, document.querySelector(QUESTION)?.value ?? ""));

  document.addEventListener("click", ({ target }) => {
    closeMenus(target.closest("a") ? null : target.closest("details.menu"));
    if (target.closest("#theme")) localStorage.setItem(THEME, document.body.classList.toggle("dark") ? "dark" : "light");
    if (target.closest("#more-room")) document.getElementById("areas").classList.toggle("more-room");
    if (target.closest("#sign-out")) fetchAsUsual("/logout", { method: "POST" }).then(() => location.assign("/login"));
  });

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const latest = [...document.querySelectorAll(".turn")].pop();
    if (key === "Escape") {
      const next = target.closest("details.menu")?.firstElementChild ?? (target.matches(QUESTION) && latest);
      next ? next.focus({ preventScroll: true }) : target.blur();
      closeMenus();
    }
    if (key === "ArrowUp" && target.matches(QUESTION) && !target.value && latest) {
      event.preventDefault();
      typeQuestion(latest.querySelector(".question").lastElementChild.textContent);
    }
    if (target.matches("input, textarea, select") || event.ctrlKey || event.metaKey) return;
    if (key in FOCUSED) {
      event.preventDefault();
      document.querySelector(FOCUSED[key])?.focus();
    }
    if (key in PRESSED) document.querySelector(PRESSED[key])?.click();
  });
}
