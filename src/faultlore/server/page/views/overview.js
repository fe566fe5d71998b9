import { alert, countAt, get, heading, link, nothing, panel, query, table, worstFirst } from "../parts.js";

const MOST_BARS = 6, MOST_ALERTS = 3;

function bars(entries, empty) {
  if (!entries.length) return nothing(empty);
  const shown = entries.slice(0, MOST_BARS), most = Math.max(...shown.map((entry) => entry.size)) || 1;
  return html("div", { class: "chart" }, shown.map(({ label, size, href, tone = "info" }) =>
    html("a", { href, class: tone },
      html("span", { title: label }, label),
      html("i", { style: `width:${(100 * size) / most}%` }),
      html("span", { class: "count" }, figure(Math.round(size))))));
}

async function answered(library, name, label, size) {
  const { sparql } = library.find((each) => each.name === name);
  const { results } = await (await query(sparql, "application/sparql-results+json")).json();
  return results.bindings.map((row) =>
    ({ label: row[label]?.value, size: +row[size]?.value, href: link("sparql", { name }) }));
}

const tile = (count, label, href, tone) =>
  html("a", { class: `panel tile ${count ? tone : ""}`, href }, html("b", {}, figure(count)), label);

export async function overview() {
  const library = await get("api/queries");
  const [held, { checks }, { predictions }, costs, gaps] = await Promise.all([
    get("api/sources"), get("api/findings", { limit: 0 }), get("api/predictions"),
    answered(library, "failure-modes-by-cost", "mode", "cost"),
    answered(library, "time-between-failures", "asset", "days"),
  ]);
  if (!held.sources.length) {
    return [heading(held.name, "This workspace has no sources yet."), html("a", { href: "#upload" }, "Upload a file")];
  }
  const open = checks.filter((check) => ["error", "warning"].includes(check.level));
  return [
    heading(held.name, `${counted(held.sources.length, "source")}, ${counted(held.asserted, "stated fact")} and ${figure(held.inferred)} inferred`),
    html("div", { class: "tiles" },
      tile(predictions.length, "failures predicted", "#monitor", "error"),
      tile(countAt(checks, "error"), "errors in the documents", link("findings", { level: "error" }), "error"),
      tile(countAt(checks, "warning"), "warnings", link("findings", { level: "warning" }), "warning"),
      tile(held.sources.reduce((sum, source) => sum + source.set_aside, 0), "rows set aside", "#findings", "warning")),
    html("div", { class: "grid" },
      panel("Predicted failures", predictions.length
        ? worstFirst(predictions).slice(0, MOST_ALERTS).map(alert) : nothing("No prediction is open.")),
      panel("Cost by failure mode", bars(costs, "No work order reports a failure.")),
      panel("Findings by check", bars(open.map(({ check, title, level, count }) =>
        ({ label: title, size: count, tone: level, href: link("findings", { check, level }) })), "No error or warning is open.")),
      panel("Mean days between failures", bars(gaps, "No asset has failed twice."))),
    panel("Sources", table(["file", "kind", "read", "set aside", "added"], held.sources.map((source) =>
      [source.name, source.kind, `${figure(source.read)} ${source.unit}`, figure(source.set_aside), source.added.slice(0, 10)]))),
  ];
}
