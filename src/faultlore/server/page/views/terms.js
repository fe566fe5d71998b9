import { get, heading, link, nothing, searchForm, table } from "../parts.js";

export async function terms(state) {
  const all = await get("api/terms"), files = groupBy(all, (term) => term.file);
  const words = (state.text ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const file = words.length ? null : state.file ?? (files.has("ontologies/core.ttl") ? "ontologies/core.ttl" : all[0]?.file);
  const matches = (term) => words.every((word) => `${term.name} ${term.label} ${term.definition}`.toLowerCase().includes(word));
  const shown = file ? files.get(file) ?? [] : all.filter(matches);
  const rows = shown.map((term) => [
    [html("a", { href: link("explore", { term: term.term }) }, term.label), html("small", {}, term.name)],
    [term.kind, term.parents.length && html("small", {}, `under ${term.parents.join(", ")}`)],
    term.definition,
  ]);
  return [
    heading("Terms", "The classes and properties of the ontologies. Edit them in Protégé."),
    searchForm("terms", state, "Search names and definitions", "Search"),
    html("div", { class: "filters" }, [...files].map(([name, own]) =>
      html("a", { class: "chip info", href: link("terms", { file: name }), "aria-current": name === file },
        `${name.replace(/^ontologies\/|\.ttl$/g, "")} ${own.length}`))),
    html("div", { class: "panel" }, rows.length ? table(["term", "kind", "definition"], rows) : nothing("There are none.")),
  ];
}
