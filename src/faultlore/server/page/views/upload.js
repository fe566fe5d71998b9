import { button, encoded, field, form, get, heading, nothing, panel, request, select, table } from "../parts.js";

const MOST_SET_ASIDE = 20;
const choice = (name, ...values) => select(name, [["", "as the file shows"], ...values.map((value) => [value, value])]);
const text = (name, placeholder = "") => html("input", { name, placeholder });

function receipt(read) {
  const columns = read.sheets.flatMap((sheet) => Object.entries(sheet.columns)
    .filter(([, found]) => found.length).map(([role, found]) => [role, found.map((column) => column.at(-1)).join(", ")]));
  return panel(`Added ${read.source}`,
    html("h3", {}, `${figure(read.read)} ${read.unit}: ${figure(read.new)} new, ${figure(read.changed)} changed, ${figure(read.removed)} removed`),
    html("ul", { class: "facts" }, Object.entries(read.facts).map(([name, fact]) => html("li", {}, `${name}: ${fact}`))),
    columns.length && table(["role", "read from"], columns),
    read.set_aside.length && [
      nothing(`${counted(read.set_aside.length, "row")} set aside`),
      table(["row", "why"], read.set_aside.slice(0, MOST_SET_ASIDE).map((row) => [String(row.row), row.reason]))],
    html("p", { class: "actions" }, html("a", { href: "#findings" }, "See the findings")));
}

async function send({ file, kind, ...options }) {
  for (const name of ["column", "where", "failure_when"]) options[name] = options[name]?.split(";").map((own) => own.trim());
  const path = `api/sources/${kind}?${encoded({ name: file.name, ...options })}`;
  return receipt(await (await request(path, { method: "POST", body: file })).json());
}

export async function upload() {
  const kinds = await get("api/kinds"), kind = select("kind", Object.keys(kinds).map((name) => [name, name]));
  const options = {
    columns: field("Columns", text("column", "text=Short text; asset=Unit")),
    where: field("Keep only rows with", text("where", "Active=Y")),
    failure_when: field("A row is a failure when", text("failure_when", "Priority=3")),
    sheet: field("Sheet", text("sheet")),
    scheme: field("Concept scheme", text("scheme")),
    applies_to: field("Assets that it covers", text("applies_to", "K-*, P-110")),
    dates: field("Order of dates", choice("dates", "dmy", "mdy", "ymd")),
    decimal: field("Decimal mark", choice("decimal", "point", "comma")),
    timezone: field("Time zone", text("timezone", "Europe/Oslo")),
    encoding: field("Encoding", text("encoding")),
  };
  const offered = html("div", { class: "options" });
  const offer = () => offered.replaceChildren(...kinds[kind.value].map((name) => options[name]).filter(Boolean));
  kind.addEventListener("change", offer);
  offer();
  return [
    heading("Upload", "Add a worksheet, an export, a log or a manual. Columns are found by their headers."),
    form([html("div", { class: "panel" },
      html("div", { class: "options" }, field("File", html("input", { name: "file", type: "file", required: "" })), field("It holds", kind)),
      html("details", {}, html("summary", {}, "Options"), offered),
      html("label", { class: "tick" }, html("input", { type: "checkbox", name: "replace", value: true }), "Replace the source of this name"),
      button("Add"))], send),
  ];
}
