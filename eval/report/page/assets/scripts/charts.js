// A small chart for each system: its gaps over the documents, and where it chooses.
const CHART_HEIGHT = 100;

function barChart({ values, top, titles, ticks, outline, topName }) {
  const y = (value) => CHART_HEIGHT * (1 - value / top);
  const bars = values.map((value, n) => {
    const height = value ? Math.max(CHART_HEIGHT - y(value), 2) : 0; // One in thousands still shows.
    return shape("rect", { x: n + 0.06, width: 0.88, y: CHART_HEIGHT - height, height }, shape("title", "", titles[n]));
  });
  const steps = outline?.map((value, n) => `${n},${y(value)} ${n + 1},${y(value)}`).join(" ");
  const frame = {
    viewBox: `0 0 ${values.length} ${CHART_HEIGHT}`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": titles.filter((_, n) => values[n]).join("; "),
  };
  const axis = ticks.map(([place, name, style = ""]) => {
    const tick = element("span", style, name);
    tick.style.left = `${(100 * place) / values.length}%`;
    return tick;
  });
  return [
    element("div", { class: "top", "aria-hidden": "true" }, topName),
    shape("svg", frame, bars, steps && shape("polyline", { points: steps })),
    element("div", { class: "axis", "aria-hidden": "true" }, axis),
  ];
}

const card = (view, system, place, chart, remark) =>
  element("figure", `card ${sideOf(view, system)}`,
    element("figcaption", "", systemControl(view, system, place), remark && element("p", "aside", remark)),
    element("div", "chart", chart));

function showSpreads(view) {
  const { spreads, documents } = report.conditions[view.condition];
  const what = hasOptima ? "gap" : "score", scale = report.factor > 1 ? `, times ${report.factor}` : "";
  const meaning = hasOptima ? "A gap is the bound on any extract's score, less the system's score" : "Scores";
  byId("spreads-heading").textContent = `Each system's ${what}s over the documents`;
  byId("spreads-about").textContent = spreads
    ? `${meaning}${scale}. Each bar counts the documents, of ${whole(documents)}, with such a ${what}.`
    : `No document has a ${what}.`;
  fill(byId("spreads"), (spreads?.systems ?? []).map(({ counts, median, most }, system) => {
    const { edges } = spreads, top = Math.max(...counts), zero = edges.indexOf("0");
    const ticks = [...edges.entries()].filter(([n]) => (n - zero) % (edges.length > 13 ? 5 : 4) === 0);
    const titles = counts.map((count, n) => `${what} ${edges[n]} to ${edges[n + 1]}: ${counted(count, "document")}`);
    const chart = barChart({ values: counts, top, titles, ticks, topName: counted(top, "document") });
    return system !== report.oracle && card(view, system, "spread", chart, `median ${median}, largest ${most}`);
  }));
}

function showPositions(view) {
  const { positions: { percents, documents, sampled }, documents: all } = report.conditions[view.condition];
  const parts = percents[0].length;
  const over = sampled < all ? `a random ${whole(sampled)} of the ${whole(all)} documents` : counted(all, "document");
  fill(byId("positions-about"), [
    `The share of a system's utterances in each tenth of the document, averaged over ${over}. `,
    "A system's own text counts as the utterances that it copies from. The line shows ",
    element("span", "tag theirs", isolated(nameOf(view, view.against))), ".",
  ]);
  fill(byId("positions"), percents.map((values, system) => {
    if (!documents[system]) return card(view, system, "position", [], "takes nothing from these documents");
    // One scale for all would be lead's, and flatten the rest.
    const top = 10 * Math.ceil(Math.max(...values, ...percents[view.system], ...percents[view.against], 20) / 10);
    const chart = barChart({
      values,
      top,
      titles: values.map((value, n) => `tenth ${n + 1}: ${value.toFixed(1)}%`),
      ticks: [[0, "start", "first"], [parts / 2, "middle"], [parts, "end", "last"]],
      outline: system !== view.against && documents[view.against] ? percents[view.against] : null,
      topName: `${top}%`,
    });
    const remark = documents[system] < sampled && `takes something from ${counted(documents[system], "document")}`;
    return card(view, system, "position", chart, remark);
  }));
}
