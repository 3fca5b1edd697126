// Shared by the pages. Text is only ever added as text nodes, never parsed as HTML.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const whole = (value) => value.toLocaleString("en");
const short = (value) => Math.abs(value) >= 1e4
  ? value.toLocaleString("en", { notation: "compact" }) : String(Number(value.toPrecision(4)));

function percent(part, total = 1) {
  const share = total ? part / total : 0;
  return share > 0 && share < 1 ? (100 * Math.min(Math.max(share, 0.001), 0.999)).toFixed(1) + "%" : 100 * share + "%";
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function table(header, rows) {
  const row = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, html("bdi", {}, cell))));
  return html("table", {}, row("th", header), ...rows.map((cells) => row("td", cells)));
}

function extent(values, margin = 0) {
  const low = Math.min(...values), high = Math.max(...values), room = high > low ? (high - low) * margin : 1;
  return [low - room, high + room];
}

function ticks([low, high]) {
  const rough = (high - low) / 6, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough), first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, index) => (first + index) * step);
}

// A figure with axes. `x` and `y` place a value, and `add` draws.
function chart(parent, caption, { xs, ys, xName = "", yName = "", yText = short, xTicks, yTicks, height = 230, left = 52 }) {
  const width = 420, top = 10, bottom = height - (xName ? 34 : 20);
  const x = (value) => left + (value - xs[0]) / (xs[1] - xs[0]) * (width - left - 14);
  const y = (value) => bottom - (value - ys[0]) / (ys[1] - ys[0]) * (bottom - top);
  const picture = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": caption });
  const add = (...parts) => picture.appendChild(svg(...parts));
  for (const tick of xTicks ?? ticks(xs)) {
    add("line", { class: "grid-line", x1: x(tick), x2: x(tick), y1: top, y2: bottom });
    add("text", { x: x(tick), y: bottom + 14, "text-anchor": "middle" }, short(tick));
  }
  for (const tick of yTicks ?? ticks(ys)) {
    add("line", { class: "grid-line", x1: left, x2: width - 14, y1: y(tick), y2: y(tick) });
    add("text", { x: left - 5, y: y(tick) + 4, "text-anchor": "end" }, yText(tick));
  }
  add("text", { x: (left + width) / 2, y: height - 4, "text-anchor": "middle" }, xName);
  add("text", { transform: `translate(10 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, yName);
  parent.append(html("figure", {}, html("figcaption", {}, html("bdi", {}, caption)), picture));
  const path = (points) => points.map(([across, up]) => `${x(across)},${y(up)}`).join(" ");
  const cut = (value, line = add("line", { class: "cut", y1: top, y2: bottom })) =>
    filled(line, { x1: x(value), x2: x(value) }, []);
  return { x, y, add, path, cut };
}

byId("summary").append(...data.summary.map((line) => html("p", { class: "soft" }, line)));
