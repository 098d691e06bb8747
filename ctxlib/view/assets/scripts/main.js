// The address, `#tab/item`, says what is shown, so Back, reloads and bookmarks all work.

const TABS = {
  dashboard: drawDashboard,
  journal: drawJournal,
  notes: drawNotes,
  evidence: drawGraph,
};
const drawnTabs = new Set();
let cameFrom = null;

function current() {
  const [name, key] = location.hash.slice(1).split("/");
  const item = [...items.values()].find((each) => encodeURIComponent(each.key) === key);
  return { tab: Object.hasOwn(TABS, name) ? name : "dashboard", item };
}

function show() {
  const { tab, item } = current();
  if (byId(`${tab}-tab`).hidden) switchTo(tab);
  showInReader(item, tab);
  if (tab === "evidence") light(item);
  for (const link of document.querySelectorAll("nav a, main .row, .node")) {
    const chosen = item && link.dataset.key === item.key;
    link.ariaCurrent = chosen || link.matches(`nav [href="${address(tab)}"]`) ? "true" : null;
  }
  moveFocus(item, tab);
}

function switchTo(tab) {
  for (const name of Object.keys(TABS)) byId(`${name}-tab`).hidden = name !== tab;
  if (!drawnTabs.has(tab)) TABS[tab]();
  drawnTabs.add(tab);
  scrollTo(0, 0);
}

// Focus goes to the reader as it opens, and returns to where it came from as it closes.
function moveFocus(item, tab) {
  const active = document.activeElement;
  if (item) {
    if (active.closest("main")) cameFrom = active;
    if (tab === "evidence") cameFrom = nodes.get(item);
    cameFrom?.scrollIntoView({ block: "nearest", inline: "nearest" });
    byId("reader").focus({ preventScroll: true });
  } else if (!active.closest("nav, main")) {
    (cameFrom?.isConnected ? cameFrom : nodes.get(itemOf(cameFrom?.dataset.key)))?.focus();
  }
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.target === byId("search")) return;
  const { tab, item } = current();
  if (event.key === "Escape" && item) location.hash = address(tab);
  if (event.key === "/") {
    event.preventDefault();
    history.pushState(null, "", address("notes"));
    show();
    byId("search").select();
    byId("search").focus();
  }
}

byId("written").textContent = fill(words.written, longDate(data.written));
addEventListener("hashchange", show);
addEventListener("keydown", onKey);
setUpTheme();
show();
