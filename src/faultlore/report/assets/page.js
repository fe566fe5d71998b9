// The page's data, filters and views. The filters live in the address, so a view can be linked to.

const LEVELS = { error: "error", warning: "warning", info: "note", accepted: "accepted finding" };
const RANKED = Object.keys(LEVELS);
const FIRST_FINDINGS = 5, PAGE = 40, MOST_ROWS_DRAWN = 12;

const byId = (id) => document.getElementById(id);
const unpacked = ([keys, ...records]) =>
  records.map((values) => Object.fromEntries(keys.map((key, at) => [key, values[at]])));
const placeOf = (thing) => [thing.source, thing.sheet].filter(Boolean).join(" › ");
const worst = (findings) => RANKED.find((level) => findings.some((finding) => finding.level === level));
const rank = (findings) => (findings.length ? RANKED.indexOf(worst(findings)) : RANKED.length);
const isOpen = (finding) => finding.level === "error" || finding.level === "warning";

const data = JSON.parse(byId("data").textContent);
const cells = unpacked(data.cells), rows = unpacked(data.rows), findings = unpacked(data.findings);
const rowAt = new Map();
for (const row of rows) {
  for (const role of ["cause", "failure_mode", "effect"]) row[role] = cells[row[role]];
  row.findings = [];
  row.place = placeOf(row);
  rowAt.set(`${row.place}\n${row.row}`, row);
}
for (const finding of findings) {
  finding.check = data.checks[finding.check];
  finding.place = placeOf(finding);
  if (finding.accepted !== null) finding.level = "accepted";
  finding.at = rowAt.get(`${finding.place}\n${finding.row}`);
  finding.at?.findings.push(finding);
}
findings.sort((a, b) => RANKED.indexOf(a.level) - RANKED.indexOf(b.level));
const places = [...new Set([...rows, ...findings].map((thing) => thing.place))].filter(Boolean);

let state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function change(changes) {
  state = Object.fromEntries(Object.entries({ ...state, ...changes }).filter(([, value]) => value));
  history.replaceState(null, "", `#${new URLSearchParams(state)}`);
  const focused = document.activeElement?.dataset.key;
  render();
  if (focused) [...document.querySelectorAll("[data-key]")].find((b) => b.dataset.key === focused)?.focus();
}

function toggle(name, value, tone, content, also = {}) {
  const on = state[name] === value;
  const click = () => change({ [name]: on ? "" : value, ...also });
  return html("button", { class: tone, "aria-pressed": on, "data-key": `${name}=${value}`, click }, content);
}

// Filtering

const rowText = (row) =>
  (row.text ??= [row.item, row.cause?.text, row.failure_mode?.text, row.effect?.text].join("\n").toLowerCase());
const findingText = (finding) =>
  (finding.text ??= `${finding.message}\n${finding.at ? rowText(finding.at) : ""}`.toLowerCase());

function searcher() {
  const query = (state.search ?? "").trim().toLowerCase(), number = /^row (\d+)$/.exec(query)?.[1];
  const words = query.split(/\s+/).filter(Boolean);
  return (thing, textOf) =>
    number ? thing.row === +number : thing.id === query || words.every((word) => textOf(thing).includes(word));
}

const inScope = (thing, row) =>
  (!state.place || thing.place === state.place) &&
  (!state.item || row?.item === state.item) &&
  (!state.verdict || row?.cause_to_mode === state.verdict || row?.mode_to_effect === state.verdict);
const hasLevel = (finding) => !state.level || finding.level === state.level;
const hasCheck = (finding) => !state.check || finding.check.name === state.check;

// Parts of the page

function paged(things, first, draw) {
  let shown = 0;
  const more = html("button", { class: "plain", click: () => extend(PAGE) });
  const list = html("div", {}, more);
  function extend(count) {
    more.before(...things.slice(shown, (shown += count)).map(draw));
    more.hidden = shown >= things.length;
    more.textContent = `Show more (${figure(things.length - shown)} left)`;
  }
  extend(first);
  return list;
}

function where(thing, numbers) {
  const at = numbers.length && `${numbers.length > 1 ? "rows" : "row"} ${numbers.join(", ")}`;
  const shown = places.length > 1 || !rows.length;
  return [at && html("b", {}, at), shown && thing.place && html("span", {}, thing.place)];
}

function ratings(row) {
  const given = [["S", row.severity], ["O", row.occurrence], ["D", row.detection]].filter(([, v]) => v !== null);
  return given.length && html("span", {}, given.map((pair) => pair.join(" ")).join(" · "));
}

function findingCard(finding) {
  const row = finding.at, doubt = finding.confidence < 1 ? `confidence ${finding.confidence.toFixed(2)} · ` : "";
  const notes = finding.level === "accepted" ? [`Accepted because: ${finding.accepted}`] : finding.proposals;
  return html("article", { class: "finding" },
    html("div", { class: "meta" },
      html("span", { class: `badge ${finding.level}` }, LEVELS[finding.level]),
      where(finding, finding.row ? [finding.row] : []),
      row?.item && html("span", {}, row.item),
      row && ratings(row),
      html("span", { class: "last" }, doubt + finding.id)),
    html("p", {}, finding.message),
    row && chain([row], (_, role) => finding.columns.includes(role) && finding.level),
    notes.length && html("ul", { class: "notes" }, notes.map((note) => html("li", {}, note))));
}

function findingsView(chosen) {
  const groups = [...groupBy(chosen, (finding) => finding.check).values()];
  return groups.map((group) => html("section", { class: "group" },
    html("h2", {}, group[0].check.title, html("span", { class: "count" }, figure(group.length))),
    html("p", {}, group[0].check.fix),
    paged(group, groups.length > 1 ? FIRST_FINDINGS : PAGE, findingCard)));
}

// A chain is an item's failure mode with its rows; worst first, and very long ones in parts.
function chainsOf(chosen) {
  const key = (row) => `${row.place}\n${row.item}\n${row.failure_mode?.text ?? row.row}`;
  return [...groupBy(chosen, key).values()]
    .flatMap((own) => Array.from({ length: Math.ceil(own.length / MOST_ROWS_DRAWN) }, (_, part) =>
      own.slice(part * MOST_ROWS_DRAWN, (part + 1) * MOST_ROWS_DRAWN)))
    .map((own) => ({ own, rank: rank(own.flatMap((row) => row.findings)) }))
    .sort((a, b) => a.rank - b.rank);
}

function chainCard({ own }) {
  const found = own.flatMap((row) => row.findings);
  const toneOf = (some, role) =>
    worst(some.flatMap((row) => row.findings).filter((f) => isOpen(f) && f.columns.includes(role)));
  const lines = [...groupBy(found, (finding) => finding.message).values()].map((same) =>
    html("li", { class: worst(same) }, html("b", {}, `Row ${same.map((f) => f.row).join(", ")}: `), same[0].message));
  return html("article", {},
    html("div", { class: "meta" },
      own[0].item && html("b", {}, own[0].item), where(own[0], own.map((row) => row.row))),
    chain(own, toneOf),
    lines.length && html("ul", { class: "notes" }, lines));
}

function bars(entries, name, also) {
  const most = Math.max(...entries.map((entry) => entry.count));
  return html("div", { class: "bars" }, entries.map(({ value, label, count, tone }) =>
    toggle(name, value, tone, [
      html("span", { title: label }, label),
      html("i", { style: `width:${(100 * count) / most}%` }),
      html("span", { class: "count" }, figure(count)),
    ], also)));
}

const panel = (title, ...body) => body[0] && html("div", { class: "panel" }, html("h2", {}, title), body);
const claims = rows
  .flatMap((row) => [
    { source: row.source, from: row.cause, to: row.failure_mode, verdict: row.cause_to_mode },
    { source: row.source, from: row.failure_mode, to: row.effect, verdict: row.mode_to_effect },
  ])
  .filter((claim) => claim.verdict && claim.from && claim.to);
const byVerdict = groupBy(claims, (claim) => claim.verdict);
const verdictBars = Object.entries(VERDICTS).map(([value, label]) =>
  ({ value, label, tone: value, count: byVerdict.get(value)?.length ?? 0 }));
const itemBars = [...groupBy(findings.filter((f) => isOpen(f) && f.at?.item), (f) => f.at.item)]
  .map(([value, own]) => ({ value, label: value, tone: worst(own), count: own.length }))
  .sort((a, b) => b.count - a.count)
  .slice(0, 5);
const flows = [...groupBy(data.sources, (source) => source.scheme)].map(([scheme, sources]) => {
  const names = new Set(sources.map((source) => source.name));
  return panel(`Causal order: ${scheme}`,
    arcs(sources[0].classes, claims.filter((claim) => names.has(claim.source))),
    html("p", {}, "Links run forward above, and backward below."));
});

const refill = (id, ...children) => byId(id).replaceChildren(...children.flat().filter(Boolean));

function facet(name, things, valueOf, labelOf, all) {
  const groups = groupBy(things, valueOf);
  return [...groupBy(all, valueOf)].map(([value, own]) => toggle(name, value, worst(own), [
    labelOf(own[0]), html("span", { class: "count" }, figure(groups.get(value)?.length ?? 0))]));
}

function render() {
  const matches = searcher();
  const scoped = findings.filter((finding) => inScope(finding, finding.at) && matches(finding, findingText));
  const chosen = scoped.filter((finding) => hasLevel(finding) && hasCheck(finding));
  const flagged = new Set(chosen.map((finding) => finding.at));
  const chains = chainsOf(rows.filter((row) =>
    flagged.has(row) || (!state.level && !state.check && inScope(row, row) && matches(row, rowText))));
  const drawsChains = state.view === "chains" && rows.length > 0;
  const tab = (view, on, label) =>
    html("button", { "aria-pressed": on, "data-key": `view=${view}`, click: () => change({ view }) }, label);

  refill("overview",
    panel("Causal links", claims.length && bars(verdictBars, "verdict", { view: "chains" })),
    flows,
    panel("Most errors and warnings", itemBars.length && bars(itemBars, "item")));
  refill("levels", facet("level", scoped.filter(hasCheck), (f) => f.level, (f) => `${LEVELS[f.level]}s`, findings));
  refill("checks", facet("check", scoped.filter(hasLevel), (f) => f.check.name, (f) => f.check.title, findings));
  refill("views",
    tab("", !drawsChains, counted(chosen.length, "finding")),
    rows.length && tab("chains", drawsChains, counted(chains.length, "causal chain")));
  const nothing = drawsChains || findings.length ? "Nothing matches these filters." : "No check found anything.";
  refill("results",
    (drawsChains ? chains : chosen).length === 0 ? html("p", { class: "empty" }, nothing)
      : drawsChains ? paged(chains, PAGE, chainCard) : findingsView(chosen));
  byId("clear").hidden = Object.keys(state).every((name) => name === "view");
  byId("place").value = state.place ?? "";
  if (byId("search").value !== (state.search ?? "")) byId("search").value = state.search ?? "";
}

const totals = [...groupBy(findings, (finding) => finding.level)].map(([level, own]) =>
  html("b", { class: level }, counted(own.length, LEVELS[level])));
refill("summary",
  totals.length ? totals.flatMap((total, at) => [at && ", ", total]) : html("b", { class: "accepted" }, "No findings"),
  rows.length && ` in ${counted(rows.length, "row")}`);
refill("place", html("option", { value: "" }, "All files and sheets"), places.map((p) => html("option", { value: p }, p)));
byId("place").hidden = places.length < 2;
byId("place").addEventListener("change", (event) => change({ place: event.target.value }));
byId("search").addEventListener("input", (event) => change({ search: event.target.value }));
byId("clear").addEventListener("click", () => {
  state = { view: state.view };
  change({});
});
addEventListener("hashchange", () => {
  state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  render();
});
render();
