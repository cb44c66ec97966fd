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
`docs/paper.md` lists what differs from the paper.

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

In cross-validation, a message of GameTox's training split is scored by the models of the fold that
left it out, which learned less than the final ones, and a validation message by the final models.
The blend, the gate and the presets are calibrated on those folds and on half of the held-out
model-written text. The model-written figures use the other half. It shares its style with the
model-written training text, and real chat will be harder.

HateCheck's personal abuse, which it calls harmless, is left out. Nothing from GOSU.AI was learned,
but other Dota 2 chat was. `spans` are measured on CONDA's explicit abuse, whose word labels come
from a lexicon; Detoxify's are its leave-one-out values. The disguises are put on the word that
weighs most. Training shows none of them, but the normaliser was written for the first seven.

{figures}

## Known weaknesses

- Each message is read alone. Banter between friends looks like abuse, and so can a quoted slur.
- "I will kill you" is a threat or a move in the game, and one line cannot always tell.
- Naming a group still raises the score of harmless talk, above all when it denies or quotes hate.
- Veiled hate and sarcasm without a telling word are often missed.
- GameTox counts "noob", "bot" and "useless team" as insults, and the model follows it.
- English is covered. Russian, Polish, German, Spanish, Portuguese and French are covered in part,
  and Turkish least: common abuse is caught, and much else is missed. No other language is covered.
  Text that is detected as German goes to the German model instead.
- A bare "gay" is acted on as hate, as GameTox labels it.
- A word that is respelt or mistyped on purpose often gets through.
- Harmless words around abuse still weaken it, above all where no punctuation parts them.
- GameTox's labels are noisy, and its rare classes tiny. On validation, macro-F1 is mostly chance.
- The self-harm signal learned from model-written text alone. It is no clinical tool, and a player
  who reports being told to kill themselves can set it off. Such talk that it misses can be taken
  for a threat.
- Grooming, scams, doxxing and images are not detected.
"""
