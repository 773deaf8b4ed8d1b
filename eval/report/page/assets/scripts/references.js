// Each part of the metric, with the references as it marks them. One `.unit` stands for each unit.
const STATES = [ // Best first.
  { mark: "h", style: "hit", name: "hit" },
  { mark: "m", style: "missed", name: "missed" },
  { mark: "x", style: "unreachable", name: "out of reach" },
];
const stateOf = (marks) => STATES.find(({ mark }) => marks.includes(mark));
const DROPPED = /([\p{L}\p{N}\p{So}][\p{L}\p{N}\p{M}\p{So}]*)/u;

function meaningOf({ kind, order, ngrams }) {
  if (kind === "L") return "The hits are one longest common subsequence of the whole texts.";
  if (kind === "Lsum") return "A hit is in the longest common subsequence of its sentence and one of the output's.";
  if (kind === "SU4") return "A word shows its unigram, and the bars after it show its pairs with the next five words.";
  const once = ngrams === "distinct" ? " Only the first copy of each counts." : "";
  if (order === 1) return `Each word is a unigram.${once}`;
  const where = order === 2 ? "between two words is their bigram" : `after a word is the ${order}-gram that starts there`;
  return `The sign ${where}. A word shows the best that it is in.${once}`;
}

// What lies between tokens. Words that the tokenizer drops stand out from punctuation.
const between = (text) =>
  text.split(DROPPED).map((piece, n) => (n % 2 ? element("span", { class: "unscored", title: "not scored" }, piece) : piece));

function markedWord(part, marks, words, place) {
  const { order, width } = part, own = marks.slice(place * width, (place + 1) * width);
  const unit = (style, mark, about, ...content) => {
    const state = stateOf(mark);
    return state && element("span", { class: `${style} unit ${state.style}`, title: `${about}: ${state.name}` }, content);
  };
  const word = words[place];
  if (order > 1) {
    const bestAt = (at) => stateOf(marks.slice(Math.max(at - order + 1, 0), at + 1))?.style ?? "uncounted";
    // Only its sign shows a miss whose words are all in hits.
    const isAmidHits = range(order).every((n) => bestAt(place + n) === "hit");
    const joint = unit(classes({ joint: true, "amid-hits": isAmidHits }), own, words.slice(place, place + order).join(" "));
    return [element("span", `word ${bestAt(place)}`, word), joint];
  }
  const pairs = [...own.slice(1)].map((mark, n) => unit("skip", mark, `${word} … ${words[place + n + 1]}`));
  const marked = unit("word", own[0], word, word) ?? element("span", "word uncounted", word);
  return pairs.some(Boolean) ? element("span", "with-skips", marked, element("span", "skips", pairs)) : marked;
}

// A sentence's pieces are in turn what lies between tokens, and a token.
function markedReference(part, sentences, marks) {
  const words = sentences.flatMap((pieces) => pieces.filter((_, n) => n % 2));
  let place = 0;
  return sentences.map((pieces) => element("p", { class: "sentence", dir: directionOf(pieces.join("")) },
    pieces.map((piece, n) => (n % 2 ? markedWord(part, marks, words, place++) : between(piece)))));
}

function referenceBlock(part, explained, sentences, number) {
  const marks = explained.marks[number], isOneOfSeveral = explained.marks.length > 1;
  const isCounted = (explained.best ?? number) === number;
  const verdict = explained.scores && `: ${explained.scores[number]}, ${isCounted ? "the best, which counts" : "not counted"}`;
  const counts = STATES.map(({ mark, style, name }) =>
    element("span", `count ${style}`, `${whole(marks.split(mark).length - 1)} ${name}`));
  const heading = [element("b", "which", isOneOfSeveral ? `Reference ${number + 1}` : "Reference", verdict), counts];
  const text = markedReference(part, sentences, marks);
  return isCounted
    ? element("div", "reference counted", element("p", "key", heading), text)
    : element("details", "reference", element("summary", "key", heading), text);
}

function arithmetic(part, explained) {
  if (!explained.counts) return "";
  const [hits, theirs, ours] = explained.counts.map(whole);
  const isPooled = explained.marks.length > 1 && !explained.scores;
  const sum = part.isRecall
    ? ` = ${hits} hit / ${theirs} in the reference${isPooled ? "s" : ""}`
    : ` = 2 × ${hits} hit / (${theirs} in the reference${isPooled ? "s" : ""} + ${ours} in the output${isPooled ? ", once for each" : ""})`;
  return report.factor > 1 ? `${sum} × ${report.factor}` : sum;
}

function explanation(view, full, number, side) {
  const part = report.conditions[view.condition].parts[number], row = full.rows[side.system];
  const explained = row.parts[number];
  return element("div", `side ${side.side}`,
    sideHeading(view, side),
    element("p", "arithmetic", row.trials && "First trial: ", element("b", "", explained.score), arithmetic(part, explained)),
    explained.marks?.map((_, n) => referenceBlock(part, explained, full.references[n], n)));
}

function legend(part) {
  const hasJoints = part.order > 1;
  const inReach = hasJoints ? "some extract has it" : `the document has ${part.width > 1 ? "its words" : "the word"}`;
  const meanings = ["the score counts it", inReach, "no extract has it, or not so often"];
  return element("p", "legend aside",
    STATES.map(({ style, name }, n) => element("span", "",
      element("span", `sample ${style}`, name), hasJoints && element("span", `joint ${style}`), `: ${meanings[n]}`)),
    element("span", "", element("span", "sample unscored", "unscored"), ": the tokenizer drops it"));
}

function showParts(view, full) {
  const { parts } = report.conditions[view.condition];
  // A system that has no score has no hits that a score counts.
  const isScored = full && numbersOf(view.condition, view.system, view.doc).status !== "infeasible";
  fill(byId("parts"), !isScored ? [] : parts.map((part, number) => element("section", "part",
    element("h3", "", parts.length > 1 && `Part ${number + 1} of ${parts.length}: `, part.name,
      (parts.length > 1 || part.weight !== "1") && `, with weight ${part.weight}`),
    element("p", "aside", part.kind ? meaningOf(part) : part.about),
    part.kind && legend(part),
    element("div", "pair", sidesOf(view).map((side) => explanation(view, full, number, side))))));
}
