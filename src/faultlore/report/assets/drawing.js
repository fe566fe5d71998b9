"use strict";
// Elements and diagrams. Users' text only ever becomes text nodes.

const VERDICTS = {
  reversed: "reversed",
  missing: "step missing",
  "same-class": "same class",
  consistent: "consistent",
  "out-of-scheme": "not judged",
};

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const figure = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const spaced = (name) => name.replace(/(?<=[a-z])(?=[A-Z][a-z])/g, " ");

function groupBy(things, keyOf) {
  const groups = new Map();
  for (const thing of things) {
    const key = keyOf(thing);
    if (groups.has(key)) groups.get(key).push(thing);
    else groups.set(key, [thing]);
  }
  return groups;
}

// Causes on the left, one failure mode, effects on the right. toneOf(rows, role) marks a cell.
function chain(rows, toneOf) {
  const stack = (role, groups) =>
    html("div", { class: "stack" }, groups.map((own) => cellBox(own[0][role], role, toneOf(own, role))));
  const side = (role) => [...groupBy(rows, (row) => row[role]).values()];
  const causes = side("cause"), effects = side("effect");
  return html("div", { class: "chain" },
    stack("cause", causes),
    links(causes.map(([row]) => row.cause_to_mode), true),
    stack("failure_mode", [rows]),
    links(effects.map(([row]) => row.mode_to_effect), false),
    stack("effect", effects));
}

function cellBox(cell, role, tone) {
  const name = role.replace("_", " "), marked = tone ? `marked ${tone}` : "";
  if (!cell) return html("div", { class: `node blank ${marked}` }, `no ${name}`);
  const about = [name, cell.classes.map(spaced).join(" + "), cell.merged && "merged"];
  return html("div", { class: `node ${marked}`, title: `Class confidence ${cell.confidence.toFixed(2)}` },
    html("small", {}, about.filter(Boolean).join(" · ")), cell.text);
}

function links(verdicts, inward) {
  const lines = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true });
  const marks = verdicts.flatMap((verdict, at) => {
    const own = (100 * (at + 0.5)) / verdicts.length, tone = verdict ?? "unjudged";
    const [from, to] = inward ? [own, 50] : [50, own];
    lines.append(svg("path", { class: tone, d: `M0 ${from}C50 ${from} 40 ${to} 94 ${to}` }));
    const label = verdict !== "consistent" && VERDICTS[verdict];
    return [
      html("i", { class: tone, style: `top:${to}%` }),
      label && html("span", { class: tone, style: `top:${(from + to) / 2}%` }, label),
    ];
  });
  return html("div", { class: "links" }, lines, marks);
}

// The classes in causal order, with the rows' claims as arcs: forward above, backward below.
function arcs(order, claims) {
  const place = (name) => order.indexOf(name);
  const between = claims
    .filter(({ verdict }) => ["consistent", "missing", "reversed"].includes(verdict))
    .map(({ from, to, verdict }) => [from.classes.at(-1), to.classes[0], verdict])
    .filter(([from, to]) => from !== to && place(from) >= 0 && place(to) >= 0);
  if (!between.length) return null;
  const groups = [...groupBy(between, String).values()].sort((a, b) => b.length - a.length);
  const shown = order.slice(0, 1 + Math.max(...groups.flatMap(([[from, to]]) => [place(from), place(to)])));
  const step = 400 / shown.length, x = (name) => step * (place(name) + 0.5);
  const paths = groups.map((group) => {
    const [from, to, verdict] = group[0], span = (x(to) - x(from)) / 400;
    const y = span > 0 ? 80 : 100, peak = y - Math.sign(span) * 22 - span * (span > 0 ? 85 : 42);
    const aside = verdict === "consistent" ? 0 : 9 * Math.sign(span); // clear of the same pair's other arc
    const [start, end, top] = [x(from) - aside, x(to) + aside, peak - aside];
    return svg("path", {
      class: verdict,
      d: `M${start} ${y}C${start} ${top} ${end} ${top} ${end} ${y}`,
      "stroke-width": 0.6 + 8 * Math.sqrt(group.length / groups[0].length),
    }, svg("title", {}, `${spaced(from)} → ${spaced(to)}: ${figure(group.length)} ${VERDICTS[verdict]}`));
  });
  const size = Math.min(11.5, (1.4 * step) / Math.max(...shown.map((name) => spaced(name).length)));
  return svg("svg", { class: "arcs", viewBox: "0 0 400 152", role: "img", "aria-label": "Claims between classes" },
    paths,
    svg("rect", { y: 80, width: 400, height: 20 }),
    shown.map((name) => svg("text", { x: x(name), y: 90, "font-size": size }, spaced(name))));
}
