import { badge, button, countAt, field, form, get, heading, link, nothing, notice, panel, post, proof, select } from "../parts.js";

const PAGE = 30, LEVELS = ["error", "warning", "info", "accepted"], ROLES = ["cause", "failure_mode", "effect"];
const levelOf = (finding) => (finding.accepted ? "accepted" : finding.level);
const place = ({ source, sheet, row }) => [source, sheet, row && `row ${row}`].filter(Boolean).join(", ");

const deciding = (controls, path, bodyOf, state) => form(controls, async (values) => {
  await post(path, bodyOf(values));
  history.replaceState(null, "", link("findings", { ...state, id: "", done: 1 }));
  dispatchEvent(new Event("decided"));
});

function cellForm({ scheme, classes }, cell, state) {
  const options = classes.map((name) => [name, spaced(name)]);
  const controls = [
    field(`“${cell.text}” is`, select("first", options, cell.classes[0])),
    field("and, if it says two things", select("second", [["", "nothing else"], ...options], cell.classes[1])),
    button("Correct"),
  ];
  return deciding(controls, "api/corrections/cells",
    ({ first, second }) => ({ text: cell.text, scheme, classes: [first, second].filter(Boolean) }), state);
}

function orderForm(order, state) {
  const codes = Object.entries(order.codes).map(([code, label]) => [code, `${code}: ${label}`]);
  const controls = [
    field(`“${order.text}” is`, select("kind", order.kinds.map((kind) => [kind, kind]), order.kind)),
    field("with the code", select("code", [["", "none"], ...codes], order.code)),
    button("Correct"),
  ];
  return deciding(controls, "api/corrections/orders",
    ({ kind, code }) => ({ key: order.key, kind, code: kind === "failure" ? code : "" }), state);
}

async function detail(state) {
  const path = `api/findings/${encodeURIComponent(state.id)}`;
  const [{ finding, row, order }, steps] = await Promise.all([get(path), proof(state.id)]);
  const cells = row ? ROLES.map((role) => row.row[role]).filter(Boolean) : [];
  const reason = field("Why it is no problem", html("input", { name: "reason", required: "" }));
  return html("div", { class: "detail" },
    panel(place(finding) || "Finding",
      html("h3", {}, finding.message),
      row && chain([row.row], (_, role) => finding.columns.includes(role) && finding.level),
      html("ul", { class: "notes" }, [finding.fix, ...finding.proposals].filter(Boolean).map((text) => html("li", {}, text)))),
    panel("Proof", steps),
    finding.accepted ? panel("Accepted", finding.accepted)
      : panel("Accept", deciding([reason, button("Accept")], `${path}/acceptance`, (values) => values, state)),
    (cells.length || order) && panel("Correct what the model read",
      cells.map((cell) => cellForm(row, cell, state)), order && orderForm(order, state)));
}

export async function findings({ done, ...state }) {
  const offset = +state.offset || 0;
  const found = await get("api/findings", { level: state.level, check: state.check, offset, limit: PAGE });
  const id = state.id ?? found.findings[0]?.id;
  const shown = found.checks.filter((check) => (state.level ? check.level === state.level : check.level !== "accepted"));
  const levels = LEVELS.map((level) => {
    const count = countAt(found.checks, level);
    const on = state.level === level;
    return html("a", { class: `chip ${level}`, "aria-current": on, href: link("findings", { level: on ? "" : level }) }, `${level} ${figure(count)}`);
  });
  const checks = select("check", [["", "All checks"], ...new Map(shown.map((c) => [c.check, c.title]))], state.check);
  checks.ariaLabel = "Check";
  checks.addEventListener("change", () => (location.hash = link("findings", { level: state.level, check: checks.value })));
  const turn = (to, label) => html("a", { href: link("findings", { ...state, id: "", offset: to }) }, label);
  return [
    heading("Findings", "What the checks found, each with its proof. Your decisions hold for good."),
    done && html("p", { class: "notice accepted", role: "status" }, "Recorded in ontologies/corrections.ttl."),
    html("div", { class: "filters" }, levels, checks),
    html("div", { class: `split ${state.id ? "chosen" : ""}` },
      html("div", { class: "list" },
        found.findings.map((finding) =>
          html("a", { href: link("findings", { ...state, id: finding.id }), "aria-current": finding.id === id },
            html("b", {}, finding.title || finding.check), badge(levelOf(finding)), html("small", {}, place(finding)))),
        !found.total && nothing("There are none."),
        html("p", { class: "actions" },
          offset > 0 && turn(Math.max(0, offset - PAGE), "Previous"), offset + PAGE < found.total && turn(offset + PAGE, "Next"))),
      id && (await detail({ ...state, id }).catch(notice))),
  ];
}
