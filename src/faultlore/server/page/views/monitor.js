import { alert, badge, get, heading, link, moment, nothing, notice, panel, proof, worstFirst } from "../parts.js";

const MOST_TRENDS = 60, MOST_ALERTS = 50, WIDTH = 320, HEIGHT = 90, MARGIN = 8;
const day = (seconds) => moment(new Date(1000 * seconds).toISOString());
const rounded = (value) => String(+value.toPrecision(4));

function scale(values, from, to) {
  const low = Math.min(...values), span = Math.max(...values) - low;
  return (value) => from + (to - from) * (span ? (value - low) / span : 0.5);
}

function trend({ asset, sensor, times, values, bounds, state }) {
  const x = scale(times, MARGIN, WIDTH - MARGIN), y = scale([...values, ...bounds], HEIGHT - MARGIN, 2 * MARGIN);
  return html("section", { class: `panel trend ${state ? "error" : "info"}` },
    html("h2", {}, `${asset} · ${sensor}`),
    html("div", {}, html("b", {}, rounded(values.at(-1))), " ", state && badge("error", state)),
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${sensor} of ${asset}` },
      bounds.flatMap((bound) => [
        svg("line", { x1: MARGIN, x2: WIDTH - MARGIN, y1: y(bound), y2: y(bound) }),
        svg("text", { x: MARGIN, y: y(bound) - 3 }, rounded(bound))]),
      svg("polyline", { points: times.map((time, at) => `${x(time)},${y(values[at])}`).join(" ") }),
      svg("circle", { cx: x(times.at(-1)), cy: y(values.at(-1)), r: 3.5 })),
    html("p", { class: "ends" }, html("span", {}, day(times[0])), html("span", {}, day(times.at(-1)))));
}

export async function monitor(state) {
  const [{ predictions, as_of }, trends, why] = await Promise.all([
    get("api/predictions"), get("api/readings"), state.id && proof(state.id).catch(notice)]);
  const warned = new Set(predictions.map((one) => one.asset));
  const urgency = (own) => 2 * Boolean(own.state) + warned.has(own.asset);
  const assets = [...new Set(trends.map((own) => own.asset))];
  const shown = trends.filter((own) => !state.asset || own.asset === state.asset).sort((a, b) => urgency(b) - urgency(a));
  const more = (things, most) => things.length > most && nothing(`and ${figure(things.length - most)} more`);
  return [
    heading("Monitor", as_of ? `The logs end at ${moment(as_of)} UTC. This view follows new events and readings.`
      : "There are no rules to predict with yet. Add events and failures, then run faultlore mine."),
    html("div", { class: "grid" }, worstFirst(predictions).slice(0, MOST_ALERTS).map(alert)),
    more(predictions, MOST_ALERTS),
    as_of && !predictions.length && html("p", { class: "notice accepted" }, "No prediction is open."),
    why && panel("Why it is predicted", why),
    assets.length > 1 && html("div", { class: "filters" }, assets.map((asset) => html("a",
      { class: "chip info", "aria-current": asset === state.asset, href: link("monitor", { asset: asset === state.asset ? "" : asset }) }, asset))),
    html("div", { class: "grid narrow" }, shown.slice(0, MOST_TRENDS).map(trend)),
    more(shown, MOST_TRENDS),
  ];
}
