// Runs once in each panel. Gradio supplies element, trigger and watch.

const EVENTS = { act: "apply", look: "select", ask: "submit" }; // our attribute, and Gradio's event
const SENDERS = Object.keys(EVENTS).map((event) => `[data-${event}]`).join();
const ROOM_ABOVE = 0.7; // of the panel, since a cell is understood by the headers above it
const TYPING_PAUSE = 180; // milliseconds
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let typing, opener, versions = {};

function send(sender, fields = {}) {
  const event = Object.keys(EVENTS).find((name) => name in sender.dataset);
  if (sender.dataset.confirm && !confirm(sender.dataset.confirm)) return;
  const given = JSON.parse(sender.dataset.with ?? "{}");
  if ("slow" in sender.dataset) sender.classList.add("busy");
  if (event === "ask") document.querySelector("#question textarea").focus();
  if (event === "act") opener = sender.closest("details")?.firstElementChild;
  const in_library = Boolean(element.closest("#library"));
  trigger(EVENTS[event], { name: sender.dataset[event], in_library, arguments: { ...given, ...fields } });
}

function scrollToHighlight() {
  const highlight = element.querySelector(".highlight, mark");
  const frame = element.querySelector(".frame");
  if (!frame) return;
  const outer = frame.getBoundingClientRect();
  const inner = highlight?.getBoundingClientRect();
  const inSight = inner && inner.top > outer.top && inner.bottom < outer.bottom && inner.right < outer.right;
  const samePage = frame.dataset.page && frame.dataset.page === element.dataset.page;
  element.dataset.page = frame.dataset.page ?? "";
  if (samePage && inSight && inner.left > outer.left) return; // a click on the page must not move it
  frame.scrollTo(frame.scrollWidth * (frame.dataset.middle ?? 0) - frame.clientWidth / 2, 0);
  if (!highlight) return;
  const above = ROOM_ABOVE * Math.max(0, outer.height - inner.height);
  frame.scrollTop = highlight.getBoundingClientRect().top - outer.top - above;
  highlight.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function placeHighlightAnew() {
  delete element.dataset.page;
  scrollToHighlight();
}

function markLinksToHighlight() {
  const shown = document.querySelector("[data-shown]")?.dataset.shown;
  for (const link of document.querySelectorAll("[data-place]")) {
    link.classList.toggle("shown", link.dataset.place === shown);
  }
  const open = document.querySelector("[data-open-cell]")?.dataset.openCell;
  for (const cell of document.querySelectorAll("[data-cell]")) cell.classList.toggle("open", cell.dataset.cell === open);
}

// Suggestions arrive after the answer and take room, so the latest turn is kept in sight until the reader takes over.
function followThread() {
  const thread = document.getElementById("thread");
  const turns = thread?.querySelector("[data-latest]");
  if (!thread) return;
  if (turns?.dataset.latest !== thread.latest) Object.assign(thread, { latest: turns?.dataset.latest, following: true });
  thread.onwheel = thread.onpointerdown = thread.onkeydown = () => void (thread.following = false);
  if (thread.following) turns?.lastElementChild.scrollIntoView({ block: "start" });
}

function goToTurn(number) {
  const turn = document.getElementById(`turn-${number}`);
  turn?.scrollIntoView({ block: "start", behavior: "smooth" });
  turn?.focus({ preventScroll: true });
}

// A correction changes the heights of turns, so the first that it changed is brought into sight.
function goToCorrected() {
  const log = element.querySelector("[data-latest]");
  const turns = [...(log?.querySelectorAll("[data-version]") ?? [])];
  const before = versions[log?.dataset.latest];
  const corrected = before ? turns.findIndex((turn, at) => turn.dataset.version !== before[at]) : -1;
  versions = { [log?.dataset.latest]: turns.map((turn) => turn.dataset.version) };
  if (corrected < 0) return;
  document.getElementById("thread").following = false;
  goToTurn(corrected);
}

function nextCell(from, [right, down]) {
  const origin = from.getBoundingClientRect();
  const distance = (cell) => {
    const box = cell.getBoundingClientRect();
    const [x, y] = [box.right - origin.right, box.top - origin.top]; // figures are set flush right
    const [ahead, aside] = [x * right + y * down, Math.abs(x * down + y * right)];
    return ahead > origin.height / 2 ? ahead + aside * (right ? 20 : 3) : Infinity;
  };
  const cells = [...element.querySelectorAll(".cell")];
  return cells.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best), from);
}

element.addEventListener("keydown", (event) => {
  if (event.target.matches(".cell") && event.key in ARROWS) {
    event.preventDefault();
    nextCell(event.target, ARROWS[event.key]).focus();
  }
  if (event.target.matches("form textarea") && event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

element.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-look]")) return;
  clearTimeout(typing);
  typing = setTimeout(() => send(target, { [target.name]: target.value }), TYPING_PAUSE);
});

element.addEventListener("click", ({ target }) => {
  const sender = target.closest(`:is(button, summary):is(${SENDERS})`);
  if (sender) send(sender);
  const earlier = target.closest("[data-turn]");
  if (earlier) goToTurn(earlier.dataset.turn);
  const zoom = target.closest("[data-zoom]");
  if (zoom) {
    const closer = Number(element.style.getPropertyValue("--closer") || 1) * zoom.dataset.zoom;
    element.style.setProperty("--closer", Math.min(Math.max(closer, 0.4), 4));
    placeHighlightAnew();
  }
});

element.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = [...new FormData(event.target)].filter(
    ([name, value]) => value !== "" || event.target.elements[name].type !== "number",
  );
  send(event.target, Object.fromEntries(fields));
});

element.addEventListener("toggle", ({ target }) => target.open && target.scrollIntoView({ block: "nearest" }), true);

// At a reload the page is drawn before it has a height, and hiding the library changes its width.
new ResizeObserver(() => element.querySelector(".sheet .highlight") && placeHighlightAnew()).observe(element);

watch("value", () => {
  // Gradio patches the old elements in place, which would leave typed text in some other row's form.
  for (const form of element.querySelectorAll("form")) form.reset();
  for (const box of element.querySelectorAll("[data-value]:not(:focus)")) box.value = box.dataset.value;
  for (const list of element.querySelectorAll("[data-listing]")) {
    if (list.listing !== list.dataset.listing) Object.assign(list, { listing: list.dataset.listing, scrollTop: 0 });
  }
  opener?.focus({ preventScroll: true }); // its menu has closed over the keyboard's place
  opener = null;
  goToCorrected();
  scrollToHighlight();
  markLinksToHighlight();
  followThread();
});
