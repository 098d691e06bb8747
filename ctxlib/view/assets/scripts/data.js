// What ctx wrote into the page, and the walks over its evidence.

const data = JSON.parse(document.getElementById("data").textContent);
const words = data.words;
const lang = document.documentElement.lang;

const BLANK = { title: words.sealed, tags: [], fields: {}, body: [], causes: [] };
const items = new Map(
  data.items.map((item) => [item.key, { ...BLANK, ...item, down: [], up: [] }]),
);
const itemOf = (key) => items.get(key);

for (const written of data.edges) {
  const edge = { ...written, from: itemOf(written.from), to: itemOf(written.to) };
  edge.from.down.push(edge);
  edge.to.up.push(edge);
}
for (const { item, causes } of data.dashboard.review) itemOf(item).causes = causes;

const restsOn = (item) => item.down.map((edge) => edge.to);
const supports = (item) => item.up.map((edge) => edge.from);
const ofKinds = (...kinds) => [...items.values()].filter((item) => kinds.includes(item.kind));

// A Set visits what is added while it is read, and each member once, so cycles end.
function reach(starts, step) {
  const found = new Set(starts);
  for (const item of found) step(item).forEach((next) => found.add(next));
  return found;
}

const fill = (phrase, ...values) => phrase.replaceAll("{}", () => values.shift());
const count = (number) => number.toLocaleString(lang);

function longDate(iso, dateStyle = "long") {
  const date = new Date(`${iso}T12:00`);
  return Number.isNaN(date.getTime()) ? iso : date.toLocaleDateString(lang, { dateStyle });
}
