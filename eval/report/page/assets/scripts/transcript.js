// The document's utterances, each with the systems that chose it.
const utteranceRow = (index) => byId("transcript").children[index];

// Those that the filter keeps. With none, Next and Previous go by the two systems' choices.
function stopsOf(view, full) {
  const [ours, theirs] = [view.system, view.against].map((system) => new Set(takenBy(full.rows[system])));
  const anyones = new Set(full.rows.flatMap(takenBy));
  const isPartly = (index) => sidesOf(view).some(({ system }) => index in full.rows[system].partly);
  const tests = {
    differing: (index) => ours.has(index) !== theirs.has(index) || (view.system !== view.against && isPartly(index)),
    any: (index) => anyones.has(index),
  };
  return range(full.utterances.length).filter(tests[view.filter] ?? ((index) => ours.has(index) || theirs.has(index)));
}

function showTranscript(view, full) {
  byId("source").hidden = !full;
  if (!full) return fill(byId("transcript"), []);
  const { hasLinks } = report.conditions[view.condition];
  const taken = full.rows.map((row) => new Set(takenBy(row)));
  const copier = sidesOf(view).map(({ system }) => full.rows[system]);
  byId("source-about").textContent = [
    `${counted(full.utterances.length, "utterance")}, numbered from 0. Pick one to keep it in view.`,
    full.rows.some((row) => row.text) && "A dashed tag is a system whose text has only a part of it.",
    copier.some((row) => row.text) && "That part is underlined.",
  ].filter(Boolean).join(" ");
  fill(byId("transcript"), full.utterances.map((utterance, index) => {
    const sides = sidesOf(view).filter(({ system }) => taken[system].has(index));
    const partial = sides.find(({ system }) => index in full.rows[system].partly);
    const runs = partial && full.rows[partial.system].partly[index]
      .map((run, n) => (n % 2 ? element("span", `copied ${partial.side}`, run) : run));
    const tags = full.rows.map((row, system) => taken[system].has(index) && element("span", {
      class: `tag ${sideOf(view, system)} ${classes({ partly: index in row.partly })}`,
      title: nameOf(view, system),
    }, isolated(shortNameOf(view, system)), index in row.partly && ", in part"));
    // Tab stops only at the chosen. The arrow keys reach the others.
    const number = { class: "plain number", "data-key": `row-${index}`, tabindex: sides.length || !index ? 0 : -1 };
    return element("li", { class: sides.map(({ side }) => side).join(" "), "data-action": "pick", "data-value": index },
      element("button", { ...number, "aria-label": `Utterance ${index}` }, index),
      spokenLine(utterance, runs),
      element("span", "tags",
        utterance.constraint && element("span", "constraint", utterance.constraint),
        hasLinks && utterance.links > 0 && element("span", "links", counted(utterance.links, "link")), tags));
  }));
}

// The picked utterance stays, whatever the filter.
function showFilter(view, full) {
  offer(byId("filter"), FILTERS, view.filter);
  if (!full) return;
  const stops = stopsOf(view, full), kept = new Set([...stops, view.utterance]), place = stops.indexOf(view.utterance);
  [...byId("transcript").children].forEach((row, index) => {
    const isHidden = view.filter !== "all" && !kept.has(index);
    if (row.hidden !== isHidden) row.hidden = isHidden;
    row.classList.toggle("after-gap", view.filter !== "all" && index > 0 && !isHidden && !kept.has(index - 1));
    if (index === view.utterance) row.setAttribute("aria-current", "true");
    else row.removeAttribute("aria-current");
  });
  const noun = view.filter === "differing" ? "differing" : "chosen";
  byId("utterance-place").textContent = `${place < 0 ? "" : `${whole(place + 1)} of `}${whole(stops.length)} ${noun}`;
  allow("previous-utterance", stopAfter(view, full, -1) !== undefined);
  allow("next-utterance", stopAfter(view, full, 1) !== undefined);
}

function stopAfter(view, full, step) {
  const stops = stopsOf(view, full);
  return step > 0
    ? stops.find((index) => index > (view.utterance ?? -1))
    : stops.findLast((index) => index < (view.utterance ?? Infinity));
}

function isOnScreen(row) {
  const { top, bottom } = row.getBoundingClientRect();
  return !row.hidden && bottom > byId("tools").getBoundingClientRect().bottom && top < innerHeight;
}

// After `change`, the reader is still at the picked utterance, or else at what was on the screen.
let anchor; // A filter may leave too few rows to scroll to it, so it is remembered.
function keepingPlace(picked, change) {
  const rows = [...byId("transcript").children];
  const isAnchored = anchor?.isConnected && isOnScreen(anchor);
  const isInside = isAnchored || byId("transcript").getBoundingClientRect().top < 0;
  const first = isAnchored ? rows.indexOf(anchor) : Math.max(rows.findIndex(isOnScreen), 0);
  change();
  if (picked !== null) {
    rows[picked].scrollIntoView({ block: "center" });
  } else if (isInside) {
    const isShown = (row) => !row.hidden;
    anchor = rows.slice(first).find(isShown) ?? rows.findLast(isShown);
    (anchor ?? byId("source")).scrollIntoView();
  }
}
