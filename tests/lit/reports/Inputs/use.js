// Uses the page as a reader would.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const names = () => all(".result .name").map(name => name.textContent);
const resultNamed = name => all(".result")[names().indexOf(name)];
const marked = (kind, root) => all(`.${kind} .differs`, root).map(column => column.innerText.split("\n").join("/"));
const choose = (id, value) => {
  document.getElementById(id).value = value;
  document.getElementById(id).dispatchEvent(new Event("input", {bubbles: true}));
};
const press = text => all("button").find(button => button.textContent.endsWith(text)).click();

say("title:", document.title);
say("notices:", all(".notice h2").map(heading => heading.textContent));
say("first:", names().slice(0, 4));
say("elements that load something:", all("img, link, iframe, [src], [href]").length);
say("name:", names().find(name => name.startsWith("odd")).replace("\x1b", "ESC"));
say("too wide:", document.documentElement.scrollWidth > innerWidth);

const [left, right] = all(".trace", resultNamed("scalar")).map(trace => trace.getBoundingClientRect());
say("side by side:", left.top === right.top && left.right <= right.left && left.width > 300);
say("scalar bits:", marked("bits", resultNamed("scalar")), "of", all(".bits .cell", resultNamed("scalar")).length / 2);
const [plain, differing] = [".bits .column:not(.differs) .cell", ".bits .differs .cell"]
  .map(selector => getComputedStyle(resultNamed("scalar").querySelector(selector)).backgroundColor);
say("coloured:", plain !== differing);

const vector = resultNamed("vector");
say("vector lanes:", marked("lanes", vector));
say("bits differ in the first lane shown:", marked("bits", vector).length > 0);
all(".lanes button", vector)[0].click();
say("bits differ in lane 0:", marked("bits", vector).length > 0);
say("at fault:", resultNamed("faults").querySelector(".at-fault td").textContent);

say("shown:", names().length);
press("Show more");
say("shown:", names().length);
press("proved");
press("wrong");
say("without proved and wrong:", names());
press("proved");
choose("search", "RIGHT mixed");
choose("target", "x86");
say("searched:", names());
resultNamed("right").querySelector("summary").click();
await new Promise(resolve => setTimeout(resolve, 100));
say("opened:", resultNamed("right").querySelector(".place").textContent);
choose("search", "");
press("wrong");
choose("change", "new");
say("new:", names());
