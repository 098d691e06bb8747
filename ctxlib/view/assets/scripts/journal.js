// The journal tab: the days, newest first.

function drawJournal() {
  byId("journal-tab").append(data.days.length ? paged(data.days, day, 7) : empty(words.no_journal));
}

function day({ date, checkpoints, lines }) {
  return element(
    "section",
    { class: "day" },
    element("h2", {}, longDate(date, "full")),
    checkpoints.map(itemOf).map(checkpoint),
    lines.length && paged(lines, journalLine, 40),
  );
}

function checkpoint(item) {
  const body = element("div", { class: "prose" }, prose(item.body, "journal"));
  return element("div", { class: "panel" }, element("h3", {}, words.kinds.checkpoint), body);
}

function journalLine({ time, body }) {
  const text = element("div", { class: "prose" }, prose(body, "journal"));
  return element("div", { class: "moment" }, element("span", { class: "id" }, time), text);
}
