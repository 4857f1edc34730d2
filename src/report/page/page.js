// The summary, the filters and the list of results. A result's body is drawn when it is first opened.

const PAGE_SIZE = 200;
const OPEN_AT_FIRST = 10;
const WORST_FIRST = ["failed", "undecided", "known", "untested", "good"];

const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const report = data.report;
const entries = report.results
  .map((result, index) => ({result, standing: data.standings[index],
                            text: `${result.name} ${result.file} ${result.reason}`.toLowerCase()}))
  .sort((a, b) => WORST_FIRST.indexOf(a.standing) - WORST_FIRST.indexOf(b.standing));
const hiddenVerdicts = new Set();
let matches = [];

const placeOf = ({file, line}) => line ? `${file}:${line}` : file;

function addNotice(tone, title, lines = []) {
  byId("notices").append(element("section", `notice ${tone}`, element(lines.length ? "h2" : "strong", "", title),
    lines.length ? element("ul", "", lines.map(line => element("li", "", line))) : null));
}

function showSummary() {
  const {tool, shard, baseline, errors} = report;
  byId("about").textContent = `isel-verify ${tool.version} ${report.command}, with Z3 ${tool.z3} and LLVM ${tool.llvm}`
    + (shard ? `, shard ${shard.index} of ${shard.count}` : "");
  if (report.partial) addNotice("failed", data.partial);
  if (errors.length)
    addNotice("failed", "Errors in the input", errors.map(each => `${placeOf(each)}: ${each.message}`));
  if (!baseline) return;
  addNotice(baseline.new ? "failed" : "good", `Against the baseline: ${data.baseline}`, [
    ...baseline.fixed.map(each => `${each.name} is fixed. It was ${each.was}.`),
    ...baseline.vanished.map(each => `${each.name} has vanished from ${each.file}. It was ${each.was}.`),
  ]);
}

function bodyOf(result) {
  const {confirmation} = result;
  const texts = [
    ["Pattern", result.pattern],
    ["It is proved with", result.suggested_guard && `when ${result.suggested_guard}`],
    ["Run", confirmation && Object.entries(confirmation).map(([key, value]) => `${key}: ${value}`).join("\n")],
    ["Constraints", listOf(result.constraints).join("\n")],
    ["To repeat it", result.repeat],
    ["Reproducer", result.reproducer_path],
  ];
  const cost = result.cached ? "from the cache" : `${Number(result.seconds ?? 0).toFixed(3)} s`;
  return element("div", "body", element("p", "place", `${placeOf(result)} · ${result.target} · ${cost}`),
    result.counterexample ? counterexampleView(result) : null,
    texts.filter(([, text]) => text).map(([title, text]) => section(title, element("pre", "", text))));
}

function resultView({result, standing}, index) {
  const tags = [result.expect && `expected ${result.expect}`, result.baseline].filter(Boolean);
  const view = element("details", `result ${standing}`, element("summary", "",
    element("span", "verdict", result.verdict), element("span", "name", result.name),
    tags.map(tag => element("span", "tag", tag)), element("span", "reason", result.reason)));
  const draw = () => view.open && view.children.length === 1 && view.append(bodyOf(result));
  view.addEventListener("toggle", draw);
  view.open = standing === "failed" && index < OPEN_AT_FIRST;
  draw();
  return view;
}

function showMore() {
  const list = byId("results");
  const first = list.children.length;
  list.append(...matches.slice(first, first + PAGE_SIZE).map((entry, index) => resultView(entry, first + index)));
  byId("more").hidden = list.children.length === matches.length;
  byId("shown").textContent = `${matches.length} of ${entries.length} results match`
    + (byId("more").hidden ? "." : `, and the first ${list.children.length} are shown.`);
}

function applyFilters() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const [target, change] = [byId("target").value, byId("change").value];
  matches = entries.filter(({result, text}) => !hiddenVerdicts.has(result.verdict) &&
    (!target || result.target === target) && (!change || result.baseline === change) &&
    words.every(word => text.includes(word)));
  byId("results").replaceChildren();
  showMore();
}

function addVerdict(verdict, count) {
  const share = element("span", verdict);
  share.style.flexGrow = count;
  byId("bar").append(share);
  const button = element("button", verdict, `${count} ${verdict}`);
  button.type = "button";
  button.setAttribute("aria-pressed", true);
  button.addEventListener("click", () => {
    if (!hiddenVerdicts.delete(verdict)) hiddenVerdicts.add(verdict);
    button.setAttribute("aria-pressed", !hiddenVerdicts.has(verdict));
    applyFilters();
  });
  byId("verdicts").append(button);
}

showSummary();
for (const [verdict, count] of Object.entries(report.summary))
  if (count) addVerdict(verdict, count);
for (const target of [...new Set(report.results.map(result => result.target))].sort())
  byId("target").append(new Option(target, target));
byId("change").hidden = !report.baseline;
byId("filters").addEventListener("input", applyFilters);
byId("filters").addEventListener("submit", event => event.preventDefault());
byId("more").addEventListener("click", showMore);
applyFilters();
document.querySelector("main").hidden = false;
