import { badge, get, heading, link, nothing, notice, panel, searchForm } from "../parts.js";

const MOST_DRAWN = 8, WIDTH = 760, BOX = 190, ROW = 46, LONGEST = 27;
const clipped = (text) => (text.length > LONGEST ? `${text.slice(0, LONGEST - 1)}…` : text);

// One link of each property before a second of any, so that the drawing shows their variety.
const varied = (links) => [...groupBy(links, (own) => own.property).values()]
  .flatMap((same) => same.map((own, turn) => [turn, own])).sort((a, b) => a[0] - b[0])
  .slice(0, MOST_DRAWN).map(([, own]) => own).sort((a, b) => a.property.localeCompare(b.property));

// What names the node stands on the left, and what it names on the right.
function graph({ node, links }, hrefOf) {
  const sides = [false, true].map((outward) => varied(links.filter((own) => own.other && own.is_outward === outward)));
  const height = ROW * Math.max(2, ...sides.map((side) => side.length)) + 20, middle = height / 2;
  const box = (own, x, y, tone) => svg("a", { href: hrefOf(own), class: tone },
    svg("title", {}, own.label),
    svg("rect", { x, y: y - 13, width: BOX, height: 26, rx: 7 }),
    svg("text", { x: x + BOX / 2, y }, clipped(own.label)));
  const drawn = sides.flatMap((side, outward) => side.flatMap((own, at) => {
    const y = middle + ROW * (at - (side.length - 1) / 2), x = outward ? WIDTH - BOX - 1 : 1;
    const [x1, y1, x2, y2] = outward ? [(WIDTH + BOX) / 2, middle, x, y] : [x + BOX, y, (WIDTH - BOX) / 2, middle];
    const bend = (x1 + x2) / 2;
    return [
      svg("path", { class: own.is_inferred ? "inferred" : "", d: `M${x1} ${y1}C${bend} ${y1} ${bend} ${y2} ${x2} ${y2}m-6 -4l6 4l-6 4` }),
      svg("text", { class: "property", x: x + BOX / 2, y: y - 20 }, clipped(own.property)),
      box(own.other, x, y, "other"),
    ];
  }));
  return html("div", { class: "scroll" }, svg("svg", { class: "graph", viewBox: `0 0 ${WIDTH} ${height}` },
    drawn, box(node, (WIDTH - BOX) / 2, middle, "centre")));
}

function sentences({ node, links }, hrefOf) {
  const named = (own) => (own.other ? html("a", { href: hrefOf(own.other) }, own.value) : html("b", {}, own.value));
  return [...groupBy(links, (own) => [own.is_outward, own.is_inferred, own.property].join()).values()].map((same) => {
    const [{ property, is_outward, is_inferred }] = same, others = same.flatMap((own, at) => [at && ", ", named(own)]);
    const verb = /^(is|has) /.test(property) ? property : / (of|in|to|by|into|from|on)$|^said /.test(property) ? `is ${property}` : null;
    const words = is_outward ? [verb ? `It ${verb} ` : `Its “${property}” is `, ...others]
      : verb ? [...others, ` ${same.length > 1 ? "each " : ""}${verb} it`] : [`It is the “${property}” of `, ...others];
    return html("li", {}, words, ". ", is_inferred && badge("info", "inferred"));
  });
}

async function detail(term, state) {
  const around = await get("api/node", { term }), { node } = around;
  const hrefOf = (own) => link("explore", { ...state, term: own.term });
  return html("div", { class: "detail" },
    panel([node.kind, node.place].filter(Boolean).join(" · ") || "Node",
      html("h3", {}, node.label), around.definition && nothing(around.definition), graph(around, hrefOf)),
    panel("What the graph says", html("ul", { class: "facts" }, sentences(around, hrefOf)),
      around.left_out && nothing(`${counted(around.left_out, "more link")} can be had with SPARQL.`)));
}

export async function explore(state) {
  const found = state.text?.trim() ? await get("api/search", { text: state.text }) : [];
  const term = state.term ?? found[0]?.term;
  return [
    heading("Explore", "Find an asset, a fault or a step, and follow its links. Dashed ones are inferred."),
    searchForm("explore", state, "Search the graph", "Search"),
    state.text && !found.length && nothing("No label has all these words."),
    html("div", { class: found.length ? `split ${state.term ? "chosen" : ""}` : "" },
      html("div", { class: "list" }, found.map((node) =>
        html("a", { href: link("explore", { ...state, term: node.term }), "aria-current": node.term === term },
          html("b", {}, node.label), html("small", {}, [node.kind, node.place].filter(Boolean).join(" · "))))),
      term && (await detail(term, state).catch(notice))),
  ];
}
