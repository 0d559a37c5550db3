// Each entry of the history keeps a view: the filter, the chosen link, and which entries are open.
document.documentElement.classList.add("scripted");
const all = (selector) => [...document.querySelectorAll(selector)];
const byHash = (hash) => document.getElementById(hash.slice(1));
const folds = all("details");
let view = { filter: "", chosen: null };

function only(name, elements) {
  for (const element of all(`.text .${name}`)) element.classList.remove(name);
  for (const element of elements) element?.classList.add(name);
}

function show(change) {
  view = { ...view, ...change };
  const { filter, chosen } = view;
  document.body.classList.toggle("filtering", Boolean(filter));
  for (const button of all("[data-filter]")) button.ariaPressed = button.dataset.filter === filter;
  for (const part of all("[data-has]")) {
    part.hidden = Boolean(filter) && !part.dataset.has.split(" ").includes(filter);
  }
  const mark = document.getElementById(chosen);
  only("chosen", [mark]);
  only("lit", (mark?.dataset.from ?? "").split(" ").map((id) => document.getElementById(id)));
  only("reached", [byHash(location.hash)]);
}

function remember() {
  const open = folds.flatMap((fold, index) => (fold.open ? [index] : []));
  history.replaceState({ ...view, open }, "");
}

function restore({ open, ...kept }) {
  const opened = new Set(open);
  folds.forEach((fold, index) => (fold.open = opened.has(index)));
  show(kept);
}

// Bring a target into sight. A premise in the text leaves the chosen link's card where it is.
function visit(target, { stay = false } = {}) {
  if (!target) return;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  const kept = target.closest(".text") ? view.chosen : null;
  show({ chosen: target.matches(".mark") ? target.id : kept });
  if (!target.getClientRects().length) show({ filter: "" });
  const card = document.querySelector(".chosen + .card")?.getBoundingClientRect();
  const covered = card?.left === 0 && target.getBoundingClientRect().bottom > card.top - 20;
  if (!stay || covered) target.scrollIntoView();
}

function choose(filter) {
  show({ filter, chosen: null });
  for (const fold of all(".filtered .entry")) {
    fold.open = Boolean(filter && fold.querySelector(".entry:not([hidden])"));
  }
  document.querySelector(filter ? ".filtered" : "main").scrollIntoView();
}

addEventListener("click", (event) => {
  const control = event.target.closest("a[href^='#'], [data-filter]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (control.matches(".close, .chosen")) {
    show({ chosen: null });
  } else {
    remember(); // and the browser keeps the position, since nothing has moved yet
    const hash = control.getAttribute("href");
    history.pushState(null, "", hash ?? location.href.split("#")[0]);
    if (hash) visit(byHash(hash), { stay: control.matches(".mark") });
    else choose(control.dataset.filter);
  }
  remember();
});
addEventListener("keydown", (event) => event.key === "Escape" && show({ chosen: null }));
const arrive = () => (history.state ? restore(history.state) : visit(byHash(location.hash)));
addEventListener("popstate", arrive);
arrive();

// Pointing at a statement in a graph picks out its arrows.
for (const node of all(".node")) {
  const graph = node.ownerSVGElement;
  const light = (on) => () => {
    graph.classList.toggle("focused", on);
    for (const edge of graph.querySelectorAll(".edge")) {
      const touches = [edge.dataset.from, edge.dataset.to].includes(node.dataset.node);
      edge.classList.toggle("lit", on && touches);
    }
  };
  for (const name of ["mouseenter", "focusin"]) node.addEventListener(name, light(true));
  for (const name of ["mouseleave", "focusout"]) node.addEventListener(name, light(false));
}
