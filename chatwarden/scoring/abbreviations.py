"""The TAGA paper expands 22 gaming abbreviations. It names the first three."""

_EXPANSIONS = {
    "kys": "kill yourself",
    "stfu": "shut the fuck up",
    "inting": "intentionally feeding",
    "gtfo": "get the fuck out",
    "wtf": "what the fuck",
    "ffs": "for fuck's sake",
    "omfg": "oh my fucking god",
    "fu": "fuck you",
    "mf": "motherfucker",
    "pos": "piece of shit",
    "sob": "son of a bitch",
    "bs": "bullshit",
    "fml": "fuck my life",
    "kms": "kill myself",
    "l2p": "learn to play",
    "ez": "easy",
    "afk": "away from keyboard",
    "gg": "good game",
    "wp": "well played",
    "gj": "good job",
    "gl": "good luck",
    "hf": "have fun",
}


def expand_word(word: str) -> str:
    bare = word.rstrip(".,!?")
    return _EXPANSIONS.get(bare, bare) + word[len(bare) :]


def expand(normalised: str) -> str:
    return " ".join(map(expand_word, normalised.split()))
