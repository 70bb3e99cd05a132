"""A made-up wiki with topics, ambiguous anchors and redirects, the same on every run."""

import codecs
import random

TOPICS = {
    "Animals": "tiger lion feline whale fish hunting prey jungle ocean fur predator cub claws",
    "Vehicles": "car automobile engine wheel road driver truck fuel highway garage motor brakes",
    "Music": "music song guitar singer album melody concert piano rhythm chorus violin band",
    "Faith": "islam christian mosque church prayer priest scripture faith pilgrim temple monk",
}
COMMON = "year people large early known world history part later north small century many"
STOP = ["the", "of", "and", "a", "in", "was"]


def made_up_wiki(articles=120, seed=1):
    """A mapping from titles to wikitext."""
    rng = random.Random(seed)
    topics = [words.split() for words in TOPICS.values()]
    common = COMMON.split()
    concepts = [
        sorted({" ".join(rng.sample(words, rng.choice([1, 2, 2, 3]))) for _ in range(90)})
        for words in topics
    ]
    pages = {
        "Big cat": "#REDIRECT [[Panthera]]",
        "Panthera": "#redirect [[tiger]]",
        "Round": "#REDIRECT [[About]]",
        "About": "#REDIRECT [[Round]]",
        "Help me": "#REDIRECT [[Wikipedia:Help]]",
    }

    def piece(topic):
        concept = rng.choice(concepts[topic][:: rng.choice([1, 9])])
        rare = f"rare{rng.randrange(300)}"
        choices = {
            rng.choice(topics[topic]): 30,
            rng.choice(rng.choice(topics)).capitalize() + ",": 3,
            rng.choice(common): 20,
            rng.choice(STOP): 25,
            rare: 4,
            f"[[{concept}]]": 6,
            f"[[{concept}]]s": 1,
            f"{concept}.": 3,
            f"[[{concept}|{rng.choice(common + STOP)}]]": 1,
            f"[[{rare} of note]]": 1,
            f"{rare} of note": 0.5,
            f"[[{rng.choice(['big cat', 'Round', 'Help me'])}]]": 0.5,
            "{{cite|hidden}}": 1,
        }
        return rng.choices(list(choices), list(choices.values()))[0]

    for number in range(articles):
        topic = number % len(topics)
        title = concepts[topic][number // len(topics) % len(concepts[topic])].capitalize()
        pages[title] = " ".join(piece(topic) for _ in range(rng.randrange(5, 300)))
    return pages


def foreign(word):
    """A word of a made-up language, which shares no spelling with its translation."""
    return codecs.encode(word, "rot13")


def foreign_wiki():
    """Other articles on the same topics, in that language."""
    pages = made_up_wiki(articles=70, seed=2).items()
    return {foreign(title): foreign(text) for title, text in pages if not text.startswith("#")}


def lexicon():
    words = " ".join([*TOPICS.values(), COMMON]).split()
    return [(word, foreign(word)) for word in words]


# Each field has its words, and its names: an anchor, and the title that it is linked to.
FIELDS = {
    "orbit telescope crater comet solar probe eclipse rocket lunar stellar": {
        "Mercury": "Mercury (planet)", "Venus": "Venus", "Milky Way": "Milky Way",
        "Ada Quill": "Ada Quill", "Space Flight Agency": "Space Flight Agency",
    },
    "toxic liquid alloy vapour furnace oxide ore smelt acid molten": {
        "mercury": "Mercury (element)", "zinc": "Zinc", "heavy metal": "Heavy metal",
        "Ben Stone": "Ben Stone",
    },
    "grill bun mustard onion snack pork fried stall lunch sauce": {
        "hot dog": "Hot dog", "sausage": "Sausage", "frankfurter": "Frank",
        "Café Noël": "Café Noël",
    },
    "bark leash kennel paw breed fetch collar hound litter dog": {
        "puppy": "Puppy", "guide dog": "Guide dog", "Ada Stone": "Ada Stone",
    },
    "stage drum tour encore amplifier riff gig fans loud hot": {
        "The Who": "The Who", "No Doubt": "No Doubt", "Chk": "!!!",
    },
}  # fmt: skip


def wiki_of_names(seed=3):
    """Articles of five fields, with a redirect, a disambiguation page and a title never linked."""
    rng, fields = random.Random(seed), [*FIELDS.items()]
    pages = {
        "Frank": "#REDIRECT [[Sausage]]",
        "Quicksilver": "#REDIRECT [[Mercury (element)]]",
        "Hermes (disambiguation)": "Hermes may be:\n* [[Mercury (planet)]]\n* [[Ben Stone]]",
        "Lonely Probe": "A rocket probe in solar orbit near [[Venus]], seen by telescope. " * 3,
    }
    for number in range(100):
        words, names = fields[number % len(fields)]
        own = [*words.split(), *(f"{word}{end}x" for word in words.split() for end in "abc")]
        links = [f"[[{title}|{anchor}]]" for anchor, title in names.items()]
        pieces = [*own[:10] * 4, *own, *links * 3, *STOP * 4, *COMMON.split()]
        pages[f"Report {number}"] = " ".join(rng.choices(pieces, k=rng.randrange(80, 200)))
    return pages


def texts_by_topic(sizes, length=5):
    """(topic, text), with so many of each of `TOPICS`."""
    rng = random.Random(0)
    return [
        (topic, " ".join(rng.sample(words.split(), length) + rng.sample(COMMON.split(), 2)))
        for (topic, words), size in zip(TOPICS.items(), sizes, strict=True)
        for _ in range(size)
    ]
