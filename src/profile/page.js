"use strict";

const ROW_HEIGHT = 22;
const MIN_BOX_WIDTH = 2;
const MIN_LABEL_WIDTH = 28;
const ROWS_AT_ONCE = 200;

const byId = id => document.getElementById(id);
const profile = JSON.parse(byId("profile").textContent);
const allSelf = profile.methods.reduce((sum, method) => sum + method.self_ns, 0);
const boxes = buildBoxes();
const root = boxes[0];
const columns = [
  { key: "calls", label: "Calls", show: (calls, method) => (method.muted ? "at least " : "") + count(calls) },
  { key: "total_ns", label: "Total", show: duration },
  { key: "running_ns", label: "Running", show: duration },
  { key: "self_ns", label: "Self", show: duration },
  { key: "share", label: "Share", show: share => percent(share, 1) },
  { key: "mean_ns", label: "Mean", show: duration },
  { key: "median_ns", label: "Median", show: duration },
  { key: "p99_ns", label: "99%", show: duration },
  { key: "max_ns", label: "Longest", show: duration },
  { key: "method", label: "Method", show: shortName },
].filter(({ key }) => key === "share" || profile.methods.length === 0 || profile.methods.some(method => key in method));
const state = { zoom: root, search: "", sort: "self_ns", descending: true, rows: ROWS_AT_ONCE };

function count(number) {
  return number.toLocaleString("en");
}

function duration(nanos) {
  if (nanos < 1e3) return `${nanos} ns`;
  if (nanos < 1e6) return `${(Math.floor(nanos / 1e2) / 10).toFixed(1)} µs`;
  if (nanos < 1e9) return `${(Math.floor(nanos / 1e5) / 10).toFixed(1)} ms`;
  return `${(Math.floor(nanos / 1e7) / 100).toFixed(2)} s`;
}

function percent(part, whole) {
  return `${(100 * part / (whole || 1)).toFixed(1)}%`;
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function shortName(name) {
  return name.replace(/(?<=^|\(|, )(?:[^.:(), ]+\.)+/g, "");
}

function matches(name) {
  return name.toLowerCase().includes(state.search);
}

/** The root first, then each box after its parent. */
function buildBoxes() {
  const all = [];
  const add = (parent, name, self) => {
    const box = { parent, name, self, total: self, depth: parent ? parent.depth + 1 : 0, children: [] };
    parent?.children.push(box);
    all.push(box);
    return box;
  };
  const top = add(null, "all", 0);
  const ofStack = [];
  for (const [parent, method, self, folded] of profile.stacks) {
    const box = add(ofStack[parent] ?? top, profile.methods[method].method, self);
    ofStack.push(box);
    if (folded > 0) add(box, profile.foldedName, folded);
  }
  for (let i = all.length - 1; i > 0; i--) all[i].parent.total += all[i].total;
  for (const box of all) box.children.sort((a, b) => b.total - a.total);
  return all;
}

/** Warm, and the same for all methods of a class. */
function colour(name) {
  if (!name.includes("::")) return "#d9dde2";
  let hash = 0;
  for (const character of name.split("::")[0]) hash = (hash * 31 + character.codePointAt(0)) % 9973;
  return `hsl(${8 + hash % 44} 90% ${68 + hash % 13}%)`;
}

function describe(box) {
  const own = box.children.length > 0 && box !== root ? `, ${duration(box.self)} self` : "";
  return `${box.name}: ${duration(box.total)} (${percent(box.total, root.total)})${own}`;
}

/** `left` and `width` are fractions of the graph, which is `pixels` wide. */
function boxElement(box, left, width, pixels) {
  const button = element("button", width * pixels < MIN_LABEL_WIDTH ? "" : shortName(box.name), "box");
  button.classList.toggle("match", box !== root && matches(box.name));
  button.classList.toggle("above", box.depth < state.zoom.depth);
  button.title = describe(box);
  Object.assign(button.style, { left: `${100 * left}%`, width: `${100 * width}%`, top: `${box.depth * ROW_HEIGHT}px` });
  button.style.setProperty("--colour", colour(box.name));
  button.onmouseenter = button.onfocus = () => { byId("detail").textContent = button.title; };
  button.onclick = () => zoom(box);
  return button;
}

function drawFlame() {
  const flame = byId("flame");
  const pixels = flame.clientWidth;
  const drawn = document.createDocumentFragment();
  for (let box = state.zoom.parent; box; box = box.parent) drawn.prepend(boxElement(box, 0, 1, pixels));
  let depth = 0;
  const pending = [[state.zoom, 0, 1]];
  for (const [box, start, width] of pending) {
    drawn.append(boxElement(box, start, width, pixels));
    depth = box.depth;
    let left = start;
    for (const child of box.children) {
      const share = child.total / (state.zoom.total || 1);
      if (share * pixels < MIN_BOX_WIDTH) break;
      pending.push([child, left, share]);
      left += share;
    }
  }
  flame.replaceChildren(drawn);
  flame.style.height = `${(depth + 1) * ROW_HEIGHT}px`;
  flame.classList.toggle("searching", state.search !== "");
}

function zoom(box) {
  state.zoom = box;
  byId("reset").disabled = box === root;
  drawFlame();
}

/** A match inside another match counts once. */
function matchedTime() {
  let time = 0;
  const pending = [...root.children];
  for (const box of pending) {
    if (matches(box.name)) time += box.total;
    else for (const child of box.children) pending.push(child);
  }
  return time;
}

function search(text) {
  state.search = text.trim().toLowerCase();
  byId("matched").textContent = state.search && `${percent(matchedTime(), root.total)} of the time matches`;
  drawFlame();
  drawTable();
}

function heading({ key, label }) {
  const cell = element("th", "");
  cell.append(element("button", label));
  cell.onclick = () => {
    state.descending = state.sort === key ? !state.descending : key !== "method";
    state.sort = key;
    drawTable();
  };
  return cell;
}

/** The boxes of a method, without those inside another of them, so that recursion counts once. */
function outermostBoxes(name) {
  const found = [];
  const pending = [...root.children];
  for (const box of pending) {
    if (box.name === name) found.push(box);
    else for (const child of box.children) pending.push(child);
  }
  return found;
}

/** `paths` are pairs of a box and the time of the chosen method below it. A list is filled when it is opened. */
function callerItems(paths, whole) {
  const byName = new Map();
  for (const [{ parent }, time] of paths) {
    if (parent === root) continue;
    if (!byName.has(parent.name)) byName.set(parent.name, { name: parent.name, time: 0, above: [] });
    const caller = byName.get(parent.name);
    caller.time += time;
    caller.above.push([parent, time]);
  }
  return [...byName.values()].sort((a, b) => b.time - a.time).map(({ name, time, above }) => {
    const text = `${percent(time, whole)}  ${duration(time)}  ${shortName(name)}`;
    const item = Object.assign(element("li", ""), { title: name });
    if (above.every(([box]) => box.parent === root)) return Object.assign(item, { textContent: text });
    const [details, list] = [element("details", ""), element("ul", "")];
    details.append(element("summary", text), list);
    details.ontoggle = () => list.childElementCount > 0 || list.append(...callerItems(above, whole));
    item.append(details);
    return item;
  });
}

function showCallers(name) {
  const paths = outermostBoxes(name).map(box => [box, box.total]);
  const items = callerItems(paths, paths.reduce((sum, [, time]) => sum + time, 0));
  const section = byId("callers");
  section.firstElementChild.textContent = items.length > 0 ? `Callers of ${name}` : `No timed method calls ${name}`;
  section.lastElementChild.replaceChildren(...items);
  section.hidden = false;
  section.scrollIntoView({ block: "nearest" });
}

function tableRow(method) {
  const row = element("tr", "", method.muted ? "muted" : "");
  row.append(...columns.map(({ key, show }) => element("td", key in method ? show(method[key], method) : "", key)));
  const name = element("button", row.lastChild.textContent);
  name.onclick = () => showCallers(method.method);
  row.lastChild.replaceChildren(name);
  row.lastChild.title = method.method;
  row.style.setProperty("--share", percent(method.share, 1));
  return row;
}

function drawTable() {
  const value = method => method[state.sort] ?? -1;
  const order = state.descending ? -1 : 1;
  const methods = profile.methods.filter(method => matches(method.method));
  methods.sort((a, b) => order * ((value(a) > value(b)) - (value(a) < value(b))));
  byId("rows").replaceChildren(...methods.slice(0, state.rows).map(tableRow));
  columns.forEach(({ key }, index) => {
    const sorted = state.descending ? "descending" : "ascending";
    byId("headings").children[index].setAttribute("aria-sort", key === state.sort ? sorted : "none");
  });
  byId("more").hidden = methods.length <= state.rows;
  byId("more").textContent = `Show more (${methods.length - state.rows} left)`;
}

function start() {
  for (const method of profile.methods) method.share = method.self_ns / (allSelf || 1);
  const calls = profile.methods.reduce((sum, method) => sum + method.calls, 0);
  document.title = `${profile.title} - classweave`;
  byId("title").textContent = profile.title;
  byId("summary").textContent =
    `${duration(allSelf)} in ${profile.methods.some(method => method.muted) ? "at least " : ""}${count(calls)} calls`
    + ` of ${count(profile.methods.length)} methods`;
  byId("omissions").append(...profile.omissions.map(text => element("li", text)));
  byId("detail").textContent = "Callers are above their callees, and width is time. Click a box to zoom in,"
    + " and a method in the table to see its callers.";
  byId("headings").append(...columns.map(heading));
  byId("search").oninput = event => search(event.target.value);
  byId("reset").onclick = () => zoom(root);
  byId("more").onclick = () => {
    state.rows += ROWS_AT_ONCE;
    drawTable();
  };
  document.onkeydown = event => {
    if (event.key === "Escape") zoom(root);
    if (event.key === "/" && event.target !== byId("search")) {
      event.preventDefault();
      byId("search").focus();
    }
  };
  window.onresize = drawFlame;
  search(byId("search").value);
}

start();
