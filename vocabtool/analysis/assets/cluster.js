const PALETTE = ["#2b7fd4", "#e8871e", "#1f9e78", "#d6456b", "#8e6bd1", "#a8862b", "#35b5cf", "#d06bc4", "#7d8b99", "#7fb030"];
const colour = (code) => PALETTE[code] ?? `hsl(${code * 137.5 % 360} 55% 55%)`;
const chosen = data.results.find((row) => row.k === data.recommended_k), labelled = "label" in data.colourings;

byId("verdict").textContent = [
  `Recommended: ${chosen.k} clusters, with a silhouette of ${chosen.silhouette.toFixed(3)}.`,
  labelled && `${percent(chosen.majority_share)} of the samples have their cluster's majority label.`,
  data.accuracy && `On held-out samples the clusters predict the label with an accuracy of ${percent(data.accuracy.kmeans)}, ` +
    `a random forest with ${percent(data.accuracy.random_forest)}, and always guessing the commonest label with ` +
    `${percent(data.accuracy.commonest_label)}.`,
].filter(Boolean).join(" ");

function drawByK(name, caption, marked) {
  const points = data.results.map((row) => [row.k, row[name]]), xs = extent(points.map(([k]) => k), 0.04);
  const figure = chart(byId("choice"), caption, {
    xs, ys: extent(points.map(([, value]) => value), 0.08), xName: "k", xTicks: ticks(xs).filter(Number.isInteger) });
  figure.add("polyline", { class: "curve", points: figure.path(points) });
  for (const [k, value] of points) {
    figure.add("circle", { class: "bar", cx: figure.x(k), cy: figure.y(value), r: 3.5 }, svg("title", {}, short(value)));
  }
  if (marked) figure.cut(marked);
}
drawByK("inertia", data.elbow ? `Inertia, with the elbow at ${data.elbow}` : "Inertia", data.elbow);
drawByK("silhouette", "Mean silhouette", chosen.k);
if (labelled) drawByK("majority_share", "Share with their cluster's majority label", chosen.k);

const hasTerms = "top_terms" in data.clusters[0];
byId("contents").append(table(
  ["cluster", "size", ...(labelled ? data.groups.map((name) => /^\d+$/.test(name) ? `label ${name}` : name) : []), ...(hasTerms ? ["top terms"] : [])],
  data.clusters.map((row) =>
    [...[row.cluster, row.size, ...row.labels].map(whole), ...(hasTerms ? [row.top_terms.join(", ")] : [])])));

function drawPlanes(name) {
  const { names, codes } = data.colourings[name];
  byId("legend").replaceChildren(...names.map((text, code) =>
    html("span", {}, html("span", { class: "swatch", style: `background: ${colour(code)}` }), html("bdi", {}, text))));
  byId("planes").replaceChildren();
  for (const plane of data.planes) {
    const [xs, ys] = [0, 1].map((axis) => extent([...plane.points, ...plane.centres.filter(Boolean)].map((point) => point[axis]), 0.05));
    const figure = chart(byId("planes"), plane.title, { xs, ys, xName: plane.axes[0], yName: plane.axes[1], height: 300 });
    plane.points.forEach(([x, y], at) =>
      figure.add("circle", { cx: figure.x(x), cy: figure.y(y), r: 2, fill: colour(codes[at]), opacity: 0.6 }));
    plane.centres.forEach((centre, number) => {
      if (!centre) return;
      const x = figure.x(centre[0]), y = figure.y(centre[1]);
      figure.add("circle", { class: "centre", cx: x, cy: y, r: 8 });
      figure.add("text", { class: "centre-name", x, y: y + 4, "text-anchor": "middle" }, String(number + 1));
    });
  }
}
for (const name of Object.keys(data.colourings)) {
  const button = html("input", { type: "radio", name: "colouring", value: name });
  button.checked = name === "cluster";
  button.addEventListener("change", () => drawPlanes(name));
  byId("colouring").append(html("label", {}, button, ` Colour by ${name}`));
}
drawPlanes("cluster");

const silhouettes = extent([0, 0.1, ...data.profiles.flatMap((profile) => profile.clusters.flatMap((band) => band.values))], 0.03);
for (const { k, clusters } of data.profiles) {
  const figure = chart(byId("profiles"), `k = ${k}`, { xs: silhouettes, ys: [1, 0], yTicks: [], height: 170, left: 14 });
  let top = 0;
  clusters.forEach(({ share, values }, code) => {
    const edge = values.map((value, at) => [value, top + share * at / (values.length - 1)]);
    figure.add("polygon", { points: figure.path([[0, top], ...edge, [0, top += share]]), fill: colour(code) });
  });
  figure.cut(data.results.find((row) => row.k === k).silhouette);
}

byId("distributions-title").textContent = `Features by ${labelled ? "label" : "cluster"}, the most telling first`;
for (const { name, boxes } of data.distributions) {
  const figure = chart(byId("distributions"), name, {
    xs: extent(boxes.filter(Boolean).flat(), 0.04), ys: [boxes.length - 0.4, -0.6], yTicks: [...boxes.keys()],
    yText: (code) => data.groups[code].slice(0, 12), height: 34 + 18 * boxes.length, left: 84 });
  boxes.forEach((box, code) => {
    if (!box) return;
    const [least, low, middle, high, most] = box.map(figure.x), y = figure.y(code);
    figure.add("line", { x1: least, x2: most, y1: y, y2: y, stroke: colour(code), "stroke-width": 2 });
    figure.add("rect", { x: low, width: high - low, y: y - 6, height: 12, fill: colour(code) });
    figure.add("circle", { class: "centre", cx: middle, cy: y, r: 2.5 });
  });
}
