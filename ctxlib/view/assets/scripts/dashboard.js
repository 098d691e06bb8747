// The dashboard tab: where the mission stands.

function drawDashboard() {
  const board = data.dashboard;
  const rows = (keys) => paged(keys.map(itemOf), (item) => row(item, "dashboard"));
  const decision = (item) => row(item, "evidence", plainText(item.fields.why ?? []));
  const due = ({ item, causes }) => row(itemOf(item), "dashboard", causes.join("; "));
  byId("dashboard-tab").append(
    statement("mission", words.no_mission),
    element("div", { class: "panels" }, statement("focus"), statement("first_action")),
    element(
      "div",
      { class: "panels" },
      panel("todos", board.todos.length, rows(board.todos)),
      panel("decisions", board.decisions.length, paged(board.decisions.map(itemOf), decision)),
    ),
    board.risks.length ? risksPanel(board.risks, rows) : "",
    element(
      "div",
      { class: "panels" },
      element(
        "div",
        { class: "stack" },
        panel("contradictions", board.contradictions.length, rows(board.contradictions)),
        panel("review", board.review.length, paged(board.review, due)),
        tasksPanel(board),
      ),
      costPanel(board),
    ),
  );
}

function statement(name, otherwise = words.not_set) {
  const text = prose(data.dashboard[name], "dashboard");
  const said = text.length ? element("p", {}, text) : quiet(otherwise);
  return element("div", { id: name, class: "statement" }, element("h2", {}, words[name]), said);
}

function panel(name, figure, ...content) {
  const aside = figure && element("span", { class: "figure" }, figure.toLocaleString(lang));
  const heading = element("h2", {}, words[name], aside);
  return element("section", { id: name, class: "panel" }, heading, content);
}

function risksPanel(groups, rows) {
  const kinds = groups.map(({ kind, items: keys }) =>
    element(
      "div",
      { class: keys.length ? "risk-kind" : "risk-kind blind" },
      element("h3", {}, words.risk_kinds[kind]),
      keys.length ? rows(keys) : quiet(words.blind_spot),
    ),
  );
  const total = groups.flatMap((group) => group.items).length;
  return panel("risks", total, element("div", { class: "risk-kinds" }, kinds));
}

function tasksPanel({ tasks, inbox }) {
  const task = ({ id, title }) =>
    element("p", { class: "row" }, element("span", { class: "label id" }, id), title);
  const list = (tasks.length || !inbox) && paged(tasks, task);
  return panel("tasks", tasks.length, list, inbox && quiet(fill(words.inbox, count(inbox))));
}

function costPanel({ files, tokens, core_fullness: fullness, left_out: leftOut }) {
  const dearest = [...files].sort((a, b) => b.tokens - a.tokens);
  const percent = fullness.toLocaleString(lang, { style: "percent" });
  return panel(
    "cost",
    fill(words.tokens, count(tokens)),
    quiet(fill(words.fullness, percent)),
    leftOut.length && element("p", { class: "warning" }, fill(words.left_out, leftOut.join(", "))),
    paged(dearest, (file) => costRow(file, dearest[0].tokens)),
  );
}

function costRow({ path, tokens }, most) {
  const bar = element("span", { class: "bar" });
  bar.style.width = `${(100 * tokens) / most}%`;
  return element(
    "p",
    { class: "cost", title: path },
    element("span", {}, path.split("/").pop()),
    element("span", {}, bar),
    element("span", { class: "figure" }, count(tokens)),
  );
}
