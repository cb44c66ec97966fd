"""The text of the chat model's card."""

CARD = """\
# Model card: {version}

Sorts game chat into six classes, notices talk of self-harm, and says which words weighed.
`chatwarden export` writes this card with the weights.

## Design

A linear model over character n-grams settles short, plainly harmless messages. The rest also go
through a TAGA network (Shah, Sah, Gupta and Singh, 2026), and the two are averaged. The encoder is
the first {recipe.layers} layers of `{recipe.encoder}`, stored as int8. The token head learned the
leave-one-out attributions of `{recipe.teacher}`.
`docs/training.md` lists what differs from the paper.

```sh
chatwarden data fetch
chatwarden train runs/chat{options}
chatwarden export runs/chat MODEL_FOLDER
```

`model.json` holds the whole recipe.

## Sources

{sources}

"None stated" grants no rights. `chatwarden train --without SOURCE` leaves a source out. The default
encoder and teacher are under Apache 2.0.

## Figures

"Acted on" is any action but `allow`, under `standard` unless another preset is named. Abuse is
insult, hate, threat and extremism. Detoxify is `unitary/toxic-bert`, flagging at 0.5.

The blend, the gate and the presets are calibrated on GameTox validation and on half of the held-out
model-written text, so GameTox figures lean a little high. The model-written figures use the other
half. It shares its style with the model-written training text, and real chat will be harder.

{figures}

## Known weaknesses

- Each message is read alone. Banter between friends looks like abuse, and so can a quoted slur.
- "I will kill you" is a threat or a move in the game, and one line cannot always tell.
- Identity words still raise the score of harmless talk, "gay" most of all.
- Veiled hate and sarcasm without a telling word are often missed.
- GameTox counts "noob", "bot" and "useless team" as insults, and the model follows it.
- The training text is mostly English, with some Russian and a little German, Polish, Spanish,
  Portuguese, French and Turkish. The encoder is English, and quality by language is not measured.
- Harmless words around abuse still weaken it, above all where no punctuation parts them.
- Threat and extremism have 7 and 3 rows in GameTox validation, so macro-F1 is mostly noise.
- The self-harm signal learned from model-written text alone. It is no clinical tool, and a player
  who reports being told to kill themselves can set it off.
- Grooming, scams, doxxing and images are not detected.
"""
