"""The word lists that tell a disguise from an innocent spelling."""

from importlib.resources import files


def _read(name: str) -> list[str]:
    text = (files(__package__) / "words" / name).read_text(encoding="utf-8")
    while text.startswith("#"):
        text = text.partition("\n")[2]
    return text.split()


# Those with an innocent twin ("kms", "pos", "bs", "fu", "af") are left to the model.
ABBREVIATIONS = {
    "kys": "kill yourself",
    "stfu": "shut the fuck up",
    "inting": "intentionally feeding",
    "gtfo": "get the fuck out",
    "gfy": "go fuck yourself",
    "smd": "suck my dick",
    "wtf": "what the fuck",
    "wth": "what the hell",
    "ffs": "for fuck sake",
    "omfg": "oh my fucking god",
    "fml": "fuck my life",
    "idgaf": "i do not give a fuck",
    "mofo": "motherfucker",
    "fk": "fuck",
    "fck": "fuck",
    "fkn": "fucking",
    "fking": "fucking",
    "fcking": "fucking",
    "l2p": "learn to play",
    "irl": "in real life",
    "urself": "yourself",
    "diaf": "die in a fire",
}

_ENGLISH_BY_RANK = _read("rude.txt")
ENGLISH_RUDE = frozenset(_ENGLISH_BY_RANK)
RUDE_BY_RANK = (*_ENGLISH_BY_RANK, *_read("rude-other.txt"))
RUDE = frozenset(RUDE_BY_RANK)
GLUE = frozenset(_read("glue.txt"))
COMMON = RUDE.union(GLUE, ABBREVIATIONS, _read("chat.txt"), _read("scowl-common.txt"))
KNOWN = COMMON.union(_read("scowl-rest.txt"), _read("innocent.txt"))
