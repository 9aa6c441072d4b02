"""What the trees say about unknown words, and tags to add to their labels."""

from collections import Counter

from dedux.formats.trees import Tree, parse_tree

DATES = """monday tuesday wednesday thursday friday saturday sunday january february march april
june july august september october november december today yesterday tomorrow"""
TITLES = ("mr.", "mrs.", "ms.", "madam", "hon.")
LEAST_SHARE = 0.02


def tagged_words(tree: Tree) -> list[tuple[str, str]]:
    nodes = (node for node in tree.walk() if isinstance(node, Tree))
    return [(x, node.label) for node in nodes for x in node.children if isinstance(x, str)]


def unknown_labels(trees: list[str]) -> list[tuple[str]]:
    """The usual parts of speech of the words that occur once."""
    words = [pair for tree in trees for pair in tagged_words(parse_tree(tree))]
    counts = Counter(word for word, _ in words)
    tags = Counter(tag for word, tag in words if counts[word] == 1)
    return [(tag,) for tag, count in tags.items() if count >= LEAST_SHARE * tags.total()]


def entity_tags(line: str) -> str:
    """By rule: dates, and runs of proper nouns. Any tagger's BIO output would do."""
    tags, last = [], ""
    for word, part_of_speech in tagged_words(parse_tree(line)):
        kind = ""
        if word in DATES.split():
            kind = "DATE"
        elif part_of_speech.startswith("NNP"):
            kind = "PERSON" if word in TITLES or last == "PERSON" else "NAME"
        tags.append(f"{'I' if kind == last else 'B'}-{kind}" if kind else "O")
        last = kind
    return " ".join(tags)
