// Requests, and the pieces that several views share. Users' text only ever becomes text nodes.

export function encoded(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return String(new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")));
}
export const link = (view, state = {}) => `#${view}?${encoded(state)}`;

export async function request(path, options) {
  // An address with a password in it cannot be fetched, and the browser has the password by now.
  const response = await fetch(new URL(path, location.origin + location.pathname), options);
  if (response.ok) return response;
  const isJson = response.headers.get("content-type")?.includes("json");
  throw new Error(isJson ? (await response.json()).detail : await response.text());
}
export const get = async (path, values = {}) => (await request(`${path}?${encoded(values)}`)).json();
export const post = (path, body) =>
  request(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
export const query = (sparql, accept) =>
  request("sparql", { method: "POST", headers: { "content-type": "application/sparql-query", accept }, body: sparql });

export const notice = (error) => html("p", { class: "notice error", role: "alert" }, error.message);
export const panel = (title, ...body) => html("section", { class: "panel" }, html("h2", {}, title), ...body);
export const heading = (title, lead) => html("div", { class: "heading" }, html("h1", {}, title), html("p", {}, lead));
export const nothing = (text) => html("p", { class: "soft" }, text);
export const badge = (tone, text = tone) => html("span", { class: `badge ${tone}` }, text);
export const moment = (iso) => `${iso.slice(0, 10)} ${iso.slice(11, 16)}`;
export const field = (label, control) => html("label", {}, html("span", {}, label), control);
export const button = (label) => html("button", { class: "primary" }, label);

export const select = (name, options, chosen) =>
  html("select", { name }, options.map(([value, label]) =>
    html("option", { value, ...(value === chosen && { selected: "" }) }, label)));

export const table = (headers, rows) =>
  html("div", { class: "scroll" }, html("table", {},
    html("thead", {}, html("tr", {}, headers.map((header) => html("th", {}, header)))),
    html("tbody", {}, rows.map((row) => html("tr", {}, row.map((cell) => html("td", {}, cell)))))));

// A form whose outcome, or error, is shown below it.
export function form(controls, act) {
  const outcome = html("div", { class: "outcome", "aria-live": "polite" });
  async function submit(event) {
    event.preventDefault();
    const own = event.target, values = Object.fromEntries(new FormData(own));
    if (own.ariaBusy === "true") return;
    own.ariaBusy = true;
    outcome.replaceChildren(html("div", {}, await act(values).catch(notice)));
    own.ariaBusy = false;
  }
  return html("div", {}, html("form", { submit }, controls), outcome);
}

export const searchForm = (view, state, placeholder, label, kept = {}) =>
  form([
    html("input", { name: "text", type: "search", required: "", placeholder, "aria-label": placeholder, value: state.text ?? "" }),
    button(label),
  ], async (values) => void (location.hash = link(view, { ...kept, ...values })));

// A step's premises are drawn when it is opened, since a proof may be very deep.
export async function proof(id) {
  const { conclusions, steps } = await get(`api/proofs/${encodeURIComponent(id)}`);
  function step(at, isOpen) {
    const { statement, reason, premises } = steps[at];
    const line = [statement.replaceAll(" — ", " · "), html("small", {}, reason)];
    if (!premises.length) return html("div", { class: "step" }, line);
    const fill = () => node.children.length === 1 && node.append(...premises.map((own) => step(own)));
    const node = html("details", { class: "step", toggle: fill }, html("summary", {}, line));
    if (isOpen) fill(), (node.open = true);
    return node;
  }
  return html("div", { class: "proof" }, steps.slice(0, conclusions).map((_, at) => step(at, true)));
}

export const countAt = (checks, level) => checks.reduce((sum, check) => sum + (check.level === level) * check.count, 0);

const criticality = (prediction) => Object.entries(prediction.criticality).sort((a, b) => b[1] - a[1])[0][0];
export const worstFirst = (predictions) => [...predictions].sort((a, b) => b.criticality.high - a.criticality.high);

export function alert(prediction) {
  const level = criticality(prediction), tone = { high: "error", medium: "warning", low: "info" }[level];
  const right = prediction.accuracy !== null && ` The rule was right ${Math.round(100 * prediction.accuracy)}\u00a0% of the time where it was mined.`;
  return html("article", { class: `alert ${tone}` },
    html("h3", {}, `${prediction.asset}: ${prediction.failure} `, badge(tone, `${level} criticality`)),
    html("p", {}, `Expected from ${moment(prediction.earliest)} to ${moment(prediction.latest)} UTC.`, right),
    html("p", { class: "actions" },
      html("a", { href: link("diagnose", { text: prediction.failure }) }, "Causes and procedure"),
      html("a", { href: link("monitor", { id: prediction.id }) }, "Why")));
}
