// Chooses the view from the address, and redraws it when the workspace changes.

import { get, notice } from "./parts.js";
import { diagnose } from "./views/diagnose.js";
import { explore } from "./views/explore.js";
import { findings } from "./views/findings.js";
import { monitor } from "./views/monitor.js";
import { overview } from "./views/overview.js";
import { sparql } from "./views/sparql.js";
import { terms } from "./views/terms.js";
import { upload } from "./views/upload.js";

const VIEWS = { overview, findings, monitor, diagnose, explore, sparql, terms, upload };
const TITLES = ["Overview", "Findings", "Monitor", "Diagnose", "Explore", "SPARQL", "Terms", "Upload"];
const LIVE = [overview, monitor]; // the others hold what someone is typing
const POLL = 1500;
const main = document.getElementById("view"), problem = document.getElementById("problem");
let latest, version;

function address() {
  const [name, query] = location.hash.slice(1).split("?");
  return [Object.hasOwn(VIEWS, name) ? name : "overview", Object.fromEntries(new URLSearchParams(query))];
}

async function draw() {
  const [name, state] = address(), turn = (latest = Symbol());
  document.getElementById("views").replaceChildren(...Object.keys(VIEWS).map((own, at) =>
    html("a", { href: `#${own}`, "aria-current": own === name }, TITLES[at])));
  main.setAttribute("aria-busy", true);
  const content = await VIEWS[name](state).catch(notice);
  if (turn !== latest) return;
  main.replaceChildren(html("div", { class: name }, content));
  main.setAttribute("aria-busy", false);
}

function warn(text) {
  problem.hidden = !text;
  problem.textContent = text;
}

async function follow() {
  try {
    const now = await get("api/version");
    if (now !== version) {
      if (version !== undefined && LIVE.includes(VIEWS[address()[0]])) await draw();
      version = now;
    }
    const broken = (await get("health", { index: false })).problem;
    warn(broken && `This shows the last good state. ${broken}`);
  } catch {
    warn("The server does not answer, so this may be out of date.");
  }
  setTimeout(follow, POLL);
}

addEventListener("hashchange", draw);
addEventListener("decided", draw);
follow();
draw();
