// The embedded data. Conditions, systems and listed documents go by number.
const parsed = new Map();

function stored(id) {
  if (!parsed.has(id)) parsed.set(id, JSON.parse(byId(id)?.textContent ?? "null"));
  return parsed.get(id);
}

const report = stored("report");
const listing = stored("listing");
const hasOptima = report.oracle !== null;
const columns = [];

// Each column has a text for each listed document, rounded as in the table.
function columnOf(condition, system, name) {
  const number = listing.columnsOf[condition][system][name];
  return (columns[number] ??= listing.columns[number].split(" "));
}

const isIn = (condition, doc) => columnOf(condition, 0, "status")[doc] !== "";
const hasText = (doc) => byId(`document-${doc}`) !== null;
const nameOf = (view, system) => report.conditions[view.condition].names[system];
const shortNameOf = (view, system) => report.conditions[view.condition].shortNames[system];

function numbersOf(condition, system, doc) {
  const names = Object.keys(listing.columnsOf[condition][system]);
  const numbers = Object.fromEntries(names.map((name) => [name, columnOf(condition, system, name)[doc]]));
  return { ...numbers, status: listing.statuses[numbers.status] };
}

function utterancesOf(text) {
  return stored(`transcript-${text.transcript}`).map((each) => {
    const [words, speaker, links, constraint] = [each].flat();
    return { words, speaker, links, constraint };
  });
}

// Null if the page does not hold its text.
const fullDocument = remembering((condition, doc) => {
  const details = stored(`document-${doc}`);
  const own = details?.conditions[condition];
  if (!own) return null;
  const text = details.texts[own.text];
  return {
    budget: own.budget,
    references: text.references,
    utterances: utterancesOf(text),
    rows: own.rows.map((row) => ({ ...row, partly: {}, ...text.outputs[row.output] })),
  };
});

const folded = (text) => text.normalize("NFC").toLowerCase().replace(/\s+/g, " ");
const searchable = new Map();

function isFound(doc, words) {
  if (folded(listing.ids[doc]).includes(words)) return true;
  const holds = (key, lines) => {
    if (!searchable.has(key)) searchable.set(key, folded(lines().join(" ")));
    return searchable.get(key).includes(words);
  };
  return hasText(doc) && stored(`document-${doc}`).texts.some((text) =>
    holds(text.transcript, () => utterancesOf(text).map((each) => each.words)) ||
    holds(text, () => text.references.flat().map((pieces) => pieces.join(""))));
}

// Each takes the least key first. `lead` is how much more the system scores than the other.
const ORDERS = [
  { key: "-gap", name: "largest gap first", needs: "optima" },
  { key: "gap", name: "smallest gap first", needs: "optima" },
  { key: "share", name: "lowest share first", needs: "optima" },
  { key: "-share", name: "highest share first", needs: "optima" },
  { key: "score", name: "lowest score first" },
  { key: "-score", name: "highest score first" },
  { key: "bound", name: "lowest bound first", needs: "optima" },
  { key: "-bound", name: "highest bound first", needs: "optima" },
  { key: "lead", name: "furthest behind the other first", needs: "other" },
  { key: "-lead", name: "furthest ahead of the other first", needs: "other" },
  { key: "input", name: "as in the input" },
].filter(({ needs }) => !needs || (needs === "optima" ? hasOptima : report.systems.length > 1));

const sortedDocuments = remembering((condition, system, against, order, search) => {
  const name = order.replace("-", ""), sign = name === order ? 1 : -1;
  const numbers = (of, column) => columnOf(condition, of, column).map(parseFloat);
  let keys = range(listing.ids.length);
  if (name === "lead") {
    const theirs = numbers(against, "score");
    keys = numbers(system, "score").map((score, doc) => Math.round(1e6 * (score - theirs[doc])));
  } else if (name !== "input") {
    keys = numbers(system, name);
  }
  keys = keys.map((key) => (Number.isNaN(key) ? Number.MAX_VALUE : sign * key));
  const words = folded(search).trim();
  return range(keys.length)
    .filter((doc) => isIn(condition, doc) && (!words || isFound(doc, words)))
    .sort((a, b) => keys[a] - keys[b]);
});

const documentsOf = (view) => sortedDocuments(view.condition, view.system, view.against, view.order, view.search);
