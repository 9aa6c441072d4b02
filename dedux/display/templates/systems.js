const all = (selector) => [...document.querySelectorAll(selector)];
const sentences = all("#sentences tbody");
const filter = document.getElementById("filter");

setUpTabs(all(".tab"), all(".ngrams"));

onPress(all(".ngram"), (_, { dataset }) => {
  const numbers = new Set(dataset.sentences.split(" "));
  sentences.forEach((sentence) => (sentence.hidden = !numbers.has(sentence.dataset.number)));
  filter.textContent = `${dataset.about} ✕`;
  filter.hidden = false;
});

filter.addEventListener("click", () => {
  sentences.forEach((sentence) => (sentence.hidden = false));
  filter.hidden = true;
});

document.getElementById("order").addEventListener("change", ({ target }) => {
  const sorted = [...sentences].sort((a, b) => target.value * (a.dataset.lead - b.dataset.lead));
  sorted.forEach((sentence) => sentence.parentNode.append(sentence));
});
