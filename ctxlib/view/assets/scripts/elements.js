// The pieces that every tab is built from. Strings only ever become text nodes.

const PROSE_TAGS = new Set(
  "p h3 ul ol li blockquote pre code em strong s br hr table thead tbody tr th td".split(" "),
);

const byId = (id) => document.getElementById(id);

// Empty attributes and children are skipped, so that `condition && child` reads well.
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value) made.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) made.append(child);
  }
  return made;
}

const quiet = (text) => element("p", { class: "quiet" }, text);
const empty = (text) => element("p", { class: "empty" }, text);

const address = (tab, item) => `#${tab}${item ? `/${encodeURIComponent(item.key)}` : ""}`;

function itemLink(item, tab, className, ...children) {
  const attributes = { href: address(tab, item), class: className, "data-key": item.key };
  return element("a", attributes, children);
}

function prose(nodes, tab) {
  return nodes.map((node) => {
    if (typeof node === "string") return node;
    const children = prose(node.children, tab);
    if (node.item) return itemLink(itemOf(node.item), tab, "", children);
    if (node.url) return element("a", { href: node.url, target: "_blank" }, children);
    return element(PROSE_TAGS.has(node.tag) ? node.tag : "span", {}, children);
  });
}

function label(item) {
  const status = Object.hasOwn(words.statuses, item.status) && words.statuses[item.status];
  return element(
    "span",
    { class: "label", "data-kind": item.kind },
    element("span", { class: "id" }, item.id || words.kinds[item.kind]),
    status && element("span", { class: `badge ${item.status}` }, status),
    item.causes.length && element("span", { class: "badge due" }, words.review),
  );
}

function row(item, tab, detail = "") {
  const title = element("span", { class: "title" }, item.title);
  const below = detail && element("span", { class: "detail" }, detail);
  return itemLink(item, tab, item.closed ? "row closed" : "row", label(item), title, below);
}

function moreButton(left, onClick) {
  const button = element(
    "button",
    { type: "button", class: "more" },
    fill(words.more, count(left)),
  );
  button.addEventListener("click", onClick);
  return button;
}

// A list that draws a page at a time, so that thousands of values cost nothing.
function paged(values, draw, size = 8) {
  if (!values.length) return quiet(words.none);
  const list = element("ul", { class: "list" });
  const extend = (start, end) => {
    list.append(...values.slice(start, end).map((value) => element("li", {}, draw(value))));
    if (end >= values.length) return;
    const button = moreButton(values.length - end, () => {
      button.parentElement.remove();
      extend(end, end + Math.max(size, 50));
      focusWithin(list.children[end]);
    });
    list.append(element("li", {}, button));
  };
  extend(0, size);
  return list;
}

function focusWithin(parent) {
  const target = parent.querySelector("a") ?? Object.assign(parent, { tabIndex: -1 });
  target.focus({ preventScroll: true });
}

function plainText(nodes) {
  const text = (node) => (typeof node === "string" ? node : plainText(node.children));
  const isInline = (node) => typeof node === "string" || /^(a|em|strong|s|code)$/.test(node.tag);
  return nodes.map((node) => (isInline(node) ? text(node) : `${text(node)} `)).join("");
}
