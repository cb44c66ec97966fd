"""The peer: `unitary/toxic-bert` behind FastAPI, as one would write it in an afternoon."""

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from chatwarden.api.running import listen, url_of
from chatwarden.training.chat.detoxify import Detoxify


class Message(BaseModel):
    text: str


def main() -> None:
    app, model = FastAPI(), Detoxify()

    @app.post("/v1/events")
    def score(message: Message) -> dict[str, float]:
        return {"toxicity": float(model.toxicity([message.text])[0])}

    with listen("127.0.0.1", 0) as listener:
        print(f"Listening on {url_of(listener)}", flush=True)
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


if __name__ == "__main__":
    main()
