// Runs once in each panel. Gradio supplies element, trigger and watch.

const EVENTS = { act: "apply", look: "select", ask: "submit" }; // our attribute, and Gradio's event
const SENDERS = Object.keys(EVENTS).map((event) => `[data-${event}]`).join();
const ROOM_ABOVE = 0.7; // of the panel, since a cell is understood by the headers above it

function send(sender, fields = {}) {
  const event = Object.keys(EVENTS).find((name) => name in sender.dataset);
  if (sender.dataset.confirm && !confirm(sender.dataset.confirm)) return;
  const given = JSON.parse(sender.dataset.with ?? "{}");
  if ("slow" in sender.dataset) sender.classList.add("busy");
  trigger(EVENTS[event], { name: sender.dataset[event], arguments: { ...given, ...fields } });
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

function markLinksToHighlight() {
  const shown = document.querySelector("[data-shown]")?.dataset.shown;
  for (const link of document.querySelectorAll("[data-place]")) {
    link.classList.toggle("shown", link.dataset.place === shown);
  }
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

element.addEventListener("click", ({ target }) => {
  const sender = target.closest(`:is(button, summary):is(${SENDERS})`);
  if (sender) send(sender);
  const earlier = target.closest("[data-turn]");
  if (earlier) goToTurn(earlier.dataset.turn);
  const zoom = target.closest("[data-zoom]");
  if (zoom) {
    const closer = Number(element.style.getPropertyValue("--closer") || 1) * zoom.dataset.zoom;
    element.style.setProperty("--closer", Math.min(Math.max(closer, 0.4), 4));
    delete element.dataset.page;
    scrollToHighlight();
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

watch("value", () => {
  // Gradio patches the old elements in place, which would leave typed text in some other row's form.
  for (const form of element.querySelectorAll("form")) form.reset();
  scrollToHighlight();
  markLinksToHighlight();
  followThread();
});
