// The side panel: one item in full, and the pages and quotes that it comes down to.

const HINTS = { notes: words.pick_note, evidence: words.pick_node };

function showInReader(item, tab) {
  const reader = byId("reader");
  reader.hidden = !item && !HINTS[tab];
  reader.classList.toggle("idle", !item);
  reader.replaceChildren(item ? article(item, tab) : quiet(HINTS[tab]));
  reader.scrollTop = 0;
}

function article(item, tab) {
  const close = element(
    "a",
    { href: address(tab), class: "close", "aria-label": words.close },
    "×",
  );
  const facts = [item.date && longDate(item.date), ...item.tags.map((tag) => `#${tag}`)];
  const rows = (related) => related.length && paged(related, (each) => row(each, tab));
  const offGraph = tab !== "evidence" && graphed.has(item);
  const body = element("div", { class: "prose" }, prose(item.body, tab));
  // Beside the graph, a long text would push the quotes out of sight.
  const bodyLast = tab === "evidence" && ["output", "map"].includes(item.kind);
  return element(
    "article",
    {},
    element("header", {}, label(item), close),
    element("h2", {}, item.title),
    quiet(facts.filter(Boolean).join(" · ")),
    item.causes.map((cause) => element("p", { class: "warning" }, cause)),
    !bodyLast && body,
    Object.entries(item.fields).map(([name, text]) =>
      part(words.fields[name], element("p", {}, prose(text, tab))),
    ),
    part(words.quotes, citations(item, tab)),
    bodyLast && part(words.kinds[item.kind], body),
    part(words.rests_on, rows(restsOn(item).filter((each) => each.kind !== "source"))),
    part(words.supports, rows(supports(item).filter((each) => graphed.has(each)))),
    element(
      "footer",
      {},
      offGraph && itemLink(item, "evidence", "", words.in_graph),
      element("p", { class: "id" }, item.path),
    ),
  );
}

const part = (title, content) => content && [element("h3", { class: "part" }, title), content];

function citations(item, tab) {
  const edges = [...reach([item], restsOn)].flatMap((each) => each.down);
  const last = edges.filter(({ to }) => to.kind === "source");
  if (last.length) return paged(last, (edge) => citation(edge, item, tab));
  return ["decision", "output"].includes(item.kind) && quiet(words.unsourced);
}

function citation({ from, to, at, quote, verified }, item, tab) {
  const verdict = verified
    ? element("span", { class: "checked" }, words.checked)
    : element("span", { class: "warning" }, words.not_found);
  const via = from !== item && itemLink(from, tab, "id", from.id || from.title);
  return element(
    "figure",
    { class: "citation" },
    quote && element("blockquote", {}, element("q", {}, quote)),
    element(
      "figcaption",
      {},
      element("p", {}, itemLink(to, tab, "", to.title), at && [", ", element("strong", {}, at)]),
      element("p", { class: "label" }, via, quote && verdict),
    ),
  );
}
