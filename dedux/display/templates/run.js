// Everything that came from a user goes in through `append`, and so stays text.
function make(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// A proof is unfolded only as it is opened, since its steps are shared.
function proof(steps, number, levels, ...extras) {
  const [item, rule, value, features, children] = steps[number];
  const line = [make("code", "", item), ...extras, make("span", "note", `${rule}, ${value}`)];
  if (features) line.push(make("span", "features", features));
  if (!children.length) return make("div", "step leaf", ...line);
  const step = make("details", "step", make("summary", "", ...line));
  const unfold = () => {
    if (step.children.length > 1) return;
    step.append(...children.map((child) => proof(steps, child, levels - 1)));
  };
  step.addEventListener("toggle", unfold);
  if ((step.open = levels > 0)) unfold();
  return step;
}

function setUp(section) {
  const all = (selector) => [...section.querySelectorAll(selector)];
  let parsed;
  const data = () => (parsed ??= JSON.parse(section.querySelector("script").textContent));

  setUpTabs(all(".tab"), all(".chart"));

  onPress(all(".cell"), (_, node) => {
    all(".cell.selected").forEach((other) => other.classList.remove("selected"));
    node.classList.add("selected");
    const { title, count, items } = data().cells[node.dataset.mark];
    const proofs = items.map(([number, marginal], place) => {
      const share = make("span", marginal ? "marginal" : "marginal unused", marginal ?? "unused");
      return proof(data().steps, number, place ? 0 : 2, share);
    });
    const more = count > items.length ? `and ${count - items.length} more` : "";
    all(".details")[0].replaceChildren(make("h3", "", title), ...proofs, make("p", "note", more));
  });

  const rows = all(".derivations tbody tr");
  onPress(rows, (index, chosen) => {
    rows.forEach((row) => row.setAttribute("aria-selected", row === chosen));
    showOnly(all(".figures"), index);
    all(".output")[0].textContent = chosen.querySelector(".text").textContent;
    const marks = new Set(data().marks[index]);
    all("[data-mark]").forEach((x) => x.classList.toggle("chosen", marks.has(x.dataset.mark)));
  });
}

const sections = [...document.querySelectorAll("section.input")];
sections.forEach(setUp);
document.getElementById("inputs")?.addEventListener("change", (event) => {
  showOnly(sections, event.target.selectedIndex);
});
