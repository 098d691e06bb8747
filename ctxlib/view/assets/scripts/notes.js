// The notes tab: every word typed must be found, whatever its case or accents.

function fold(text) {
  const letters = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return letters.replaceAll("œ", "oe").replaceAll("æ", "ae").replaceAll("’", "'");
}

function drawNotes() {
  const notes = ofKinds("map", "note").filter((item) => !item.sealed);
  const index = notes.sort((a, b) => a.closed - b.closed).map(indexed);
  const update = () => showResults(search(index, byId("search").value), index.length);
  byId("search").addEventListener("input", update);
  update();
}

function indexed(item) {
  const body = plainText(item.body);
  const quotes = item.down.map((edge) => edge.quote ?? "");
  const head = fold([item.id, item.title, ...item.tags.map((tag) => `#${tag}`)].join(" "));
  return { item, body, head, all: `${head} ${fold([body, ...quotes].join(" "))}` };
}

function search(index, query) {
  const terms = fold(query).split(/\s+/).filter(Boolean);
  const inHead = (note) => terms.filter((term) => note.head.includes(term)).length;
  const found = index.filter((note) => terms.every((term) => note.all.includes(term)));
  return found.sort((a, b) => inHead(b) - inHead(a));
}

function showResults(found, total) {
  const result = ({ item, body }) => row(item, "notes", body.slice(0, 300));
  byId("found").textContent = total ? fill(words.found, count(found.length), count(total)) : "";
  byId("results").replaceChildren(
    found.length ? paged(found, result, 50) : empty(total ? words.no_match : words.no_notes),
  );
}
