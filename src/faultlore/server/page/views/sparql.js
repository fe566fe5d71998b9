import { button, form, get, heading, link, nothing, query, table } from "../parts.js";

const MOST_ROWS = 500;

function cell(term) {
  if (term?.type !== "uri") return term?.value;
  return html("a", { href: link("explore", { term: `<${term.value}>` }), title: term.value }, term.value.split(/[#/]/).at(-1) || term.value);
}

async function run({ sparql }) {
  const started = performance.now();
  const response = await query(sparql, "application/sparql-results+json, text/turtle");
  if (!response.headers.get("content-type").includes("json")) return html("pre", {}, await response.text());
  const { head, results, boolean } = await response.json();
  if (!results) return html("pre", {}, String(boolean));
  const rows = results.bindings, cut = rows.length > MOST_ROWS ? `; the first ${MOST_ROWS} are shown` : "";
  return html("div", { class: "panel" },
    nothing(`${counted(rows.length, "row")} in ${figure(Math.round(performance.now() - started))} ms${cut}.`),
    table(head.vars, rows.slice(0, MOST_ROWS).map((row) => head.vars.map((name) => cell(row[name])))));
}

export async function sparql(state) {
  const library = await get("api/queries");
  const chosen = library.find((each) => each.name === state.name) ?? library[0];
  const keydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.form.requestSubmit();
  const editor = form([
    html("textarea", { name: "sparql", rows: 13, spellcheck: false, "aria-label": "Query", keydown }, chosen.sparql),
    button("Run"),
  ], run);
  // The form can be submitted only once it is in the page.
  if (state.name) setTimeout(() => editor.isConnected && editor.querySelector("form").requestSubmit());
  return [
    heading("SPARQL", "Choose a question or write your own; Ctrl+Enter runs it. The prefixes are declared."),
    html("div", { class: "split chosen" },
      html("div", { class: "list" }, library.map(({ name, question }) =>
        html("a", { href: link("sparql", { name }), "aria-current": name === chosen.name }, html("b", {}, name), html("small", {}, question)))),
      html("div", { class: "detail" }, editor)),
  ];
}
