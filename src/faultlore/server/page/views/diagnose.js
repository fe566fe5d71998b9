import { get, heading, nothing, notice, panel, searchForm } from "../parts.js";

const MOST_SOURCES = 4;
const listed = (sources) =>
  sources.slice(0, MOST_SOURCES).join("; ") + (sources.length > MOST_SOURCES ? ` and ${sources.length - MOST_SOURCES} more` : "");

const ranked = (title, candidates) => panel(title, candidates.length
  ? html("ol", {}, candidates.map(({ text, cases, sources }) =>
    html("li", {}, html("b", {}, text), html("small", {}, `${counted(cases, "case")}: ${listed(sources)}`))))
  : nothing("No log or FMEA gives any for a fault like this."));

async function diagnosis(text) {
  const { causes, solutions, procedures } = await get("api/diagnosis", { text });
  return html("div", { class: "grid" },
    ranked("Likely causes", causes),
    ranked("What was done or advised", solutions),
    procedures.map(({ job, unit, source, steps }) => panel(`Procedure · ${source}`,
      html("h3", {}, [...new Set([job, unit])].join(", ")), html("ol", {}, steps.map((step) => html("li", {}, step))))));
}

async function answer(text) {
  const { known, sentences, sources, sparql } = await get("api/answer", { text });
  return panel("Answer",
    html("div", { class: "sentences" }, sentences.join("\n")),
    known && [nothing(`Sources: ${listed(sources)}`),
      html("details", {}, html("summary", {}, "The query behind this"), html("pre", {}, sparql))]);
}

export async function diagnose(state) {
  const asked = state.ask !== undefined;
  const tab = (href, on, label) => html("a", { class: "chip info", href, "aria-current": on }, label);
  return [
    heading(asked ? "Ask" : "Diagnose", "Answers come from the plant’s own logs, FMEAs and manuals."),
    html("div", { class: "filters" }, tab("#diagnose", !asked, "Describe a symptom"), tab("#diagnose?ask=1", asked, "Ask a question")),
    asked ? searchForm("diagnose", state, "How do I …? What causes …? What fixes …?", "Ask", { ask: 1 })
      : searchForm("diagnose", state, "What do you see, hear or measure?", "Diagnose"),
    state.text && (await (asked ? answer : diagnosis)(state.text).catch(notice)),
  ];
}
