// A click on a heading sorts its table. Cells without a value stay last in either direction.
document.addEventListener("click", (event) => {
  const heading = event.target.closest("th");
  if (!heading) return;
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const text = new Intl.Collator("en", { numeric: true });
  const compare = (first, second) => {
    if (!heading.classList.contains("n")) return sign * text.compare(first.textContent, second.textContent);
    const [a, b] = [first.dataset.value, second.dataset.value];
    return a && b ? sign * (a - b) : !a - !b;
  };
  const body = heading.closest("table").tBodies[0];
  const column = heading.cellIndex;
  body.append(...[...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column])));
});

// A link to a folded data set unfolds it.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#data-']");
  if (link) document.querySelector(link.hash).open = true;
});
