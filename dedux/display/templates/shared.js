"use strict";
function showOnly(nodes, index) {
  nodes.forEach((node, place) => (node.hidden = place !== index));
}

function onPress(nodes, action) {
  nodes.forEach((node, index) => {
    node.addEventListener("click", () => action(index, node));
    node.addEventListener("keydown", (event) => event.key === "Enter" && action(index, node));
  });
}

function setUpTabs(tabs, panels) {
  onPress(tabs, (index) => {
    tabs.forEach((tab, place) => tab.setAttribute("aria-pressed", place === index));
    showOnly(panels, index);
  });
}
