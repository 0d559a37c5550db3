// A link opens the entry that it points to, and every entry around it.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  for (let entry = target; entry; entry = entry.parentElement) {
    if (entry.tagName === "DETAILS") entry.open = true;
  }
  target?.scrollIntoView();
}
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link) reveal(link.getAttribute("href"));
});
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);

// Pointing at a statement in a graph picks out its arrows.
for (const node of document.querySelectorAll(".node")) {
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

// On paper nothing can be opened.
addEventListener("beforeprint", () => {
  for (const entry of document.querySelectorAll("details")) entry.open = true;
});
