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
  const rest = [plainText(item.body), ...item.down.map((edge) => edge.quote ?? "")].join(" ");
  const head = fold([item.id, item.title, ...item.tags.map((tag) => `#${tag}`)].join(" "));
  return { item, head, all: `${head} ${fold(rest)}` };
}

function search(index, query) {
  const terms = fold(query).split(/\s+/).filter(Boolean);
  const inHead = (note) => terms.filter((term) => note.head.includes(term)).length;
  const found = index.filter((note) => terms.every((term) => note.all.includes(term)));
  return found.sort((a, b) => inHead(b) - inHead(a));
}

function showResults(found, total) {
  const result = ({ item }) => row(item, "notes", plainText(item.body.slice(0, 1)).slice(0, 300));
  byId("found").textContent = total ? fill(words.found, count(found.length), count(total)) : "";
  byId("results").replaceChildren(
    found.length ? paged(found, result, 50) : empty(total ? words.no_match : words.no_notes),
  );
}
