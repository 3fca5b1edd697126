const slider = byId("slider"), values = data.thresholds.map(Number), xs = extent(values);

const words = data.samples.flatMap((sample) => {
  const nodes = sample.words.map((word, at) => {
    const score = sample.scores[at], always = sample.steps[at] === values.length;
    return html("span", { title: always ? "always kept" : score === null ? "not scored" : `score ${score}` }, word);
  });
  const more = sample.more ? `, the first ${sample.words.length} of ${whole(sample.words.length + sample.more)} words` : "";
  byId("samples").append(html("div", { class: "sample" },
    html("div", { class: "soft" }, "Text ", html("bdi", {}, sample.name), more),
    html("p", { dir: "auto" }, ...nodes.flatMap((node) => [node, " "]))));
  return nodes.map((node, at) => [node, sample.steps[at]]);
});

const curve = chart(byId("charts"), "Share of the words kept", {
  xs, ys: [0, 1], xName: "threshold", yText: (share) => Math.round(100 * share) + "%", height: 170 });
curve.add("polyline", { class: "curve",
  points: curve.path(values.map((value, step) => [value, data.tokens[step] / (data.total.tokens || 1)])) });

const spread = chart(byId("charts"), "How many words have each score", {
  xs, ys: [0, Math.max(1, ...data.bars.tokens)], xName: "score", height: 170 });
const bars = data.bars.tokens.map((count, at) => spread.add("rect", {
  class: "bar", x: spread.x(data.bars.edges[at]), y: spread.y(count), height: spread.y(0) - spread.y(count),
  width: Math.max(spread.x(data.bars.edges[at + 1]) - spread.x(data.bars.edges[at]) - 1, 0) }));
const cuts = [curve, spread].map((figure) => [figure, figure.cut(xs[0])]);

function listWords(id, rows) {
  const parts = rows.slice(0, 12).flatMap(([word, count]) =>
    [html("bdi", {}, word), html("span", { class: "soft" }, `\u00a0(${whole(count)})`), " · "]);
  byId(id).replaceChildren(...(parts.length ? parts.slice(0, -1) : ["none"]));
}

function show() {
  const step = slider.valueAsNumber, kept = percent(data.tokens[step], data.total.tokens);
  const texts = {
    threshold: data.thresholds[step], tokens: kept, terms: whole(data.terms[step]), empty: whole(data.empty[step]),
    "token-count": `(${whole(data.tokens[step])} of ${whole(data.total.tokens)})`,
    command: data.command.join(data.thresholds[step]), copy: "Copy",
  };
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
  slider.setAttribute("aria-valuetext", `${data.thresholds[step]}, which keeps ${kept} of the words`);
  for (const [node, last] of words) node.classList.toggle("dropped", step >= last);
  bars.forEach((bar, at) => bar.classList.toggle("dropped", data.bars.edges[at + 1] <= values[step]));
  for (const [figure, line] of cuts) figure.cut(values[step], line);
  listWords("gone", data.words.filter((word) => step >= word[2]));
  listWords("staying", data.words.filter((word) => step < word[2]));
}

byId("copy").addEventListener("click", async () => {
  getSelection().selectAllChildren(byId("command"));
  const copied = await navigator.clipboard?.writeText(byId("command").textContent).then(() => true, () => false);
  byId("copy").textContent = copied ? "Copied" : "Press Ctrl+C";
});
slider.addEventListener("input", show);
slider.max = values.length - 1;
slider.value = data.start;
show();
