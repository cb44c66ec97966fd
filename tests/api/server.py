"""A real uvicorn on loopback, in a thread, so that tests share one loaded model."""

import threading
from contextlib import contextmanager

import httplib2
import openai
import requests
from googleapiclient import discovery

from chatwarden.api.keys import configured_keys
from chatwarden.api.running import listen, server_for, url_of
from chatwarden.api.service import Service
from chatwarden.memory import RecordingWarden
from chatwarden.settings import Settings

GAME_KEY = "key-of-the-game-server"
MODERATOR_KEY = "key-of-the-night-shift"
HARMLESS, INSULT, THREAT = "gg wp", "you are a useless idiot", "k y s"


class Client:
    def __init__(self, url, key):
        self.url, self.key = url, key

    def send(self, method, path, **options):
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        headers |= options.pop("headers", {})
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.url + path, headers=headers, timeout=60, **options)

    def get(self, path, **params):
        return self.send("GET", path, params=params)

    def post(self, path, body=None, **params):
        return self.send("POST", path, json=body, params=params)

    def say(self, text, **fields):
        reply = self.post("/v1/events", {"text": text, **fields})
        assert reply.status_code == 200, reply.text
        return reply.json()

    def perspective(self):
        return discovery.build(
            "commentanalyzer",
            "v1alpha1",
            developerKey=self.key,
            discoveryServiceUrl=f"{self.url}/$discovery/rest?version=v1alpha1",
            static_discovery=False,
            http=httplib2.Http(proxy_info=None),
        )

    def openai(self):
        return openai.OpenAI(
            base_url=f"{self.url}/v1",
            api_key=self.key,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(trust_env=False),
        )


class Api:
    def __init__(self, url, service):
        self.url, self.service, self.memory = url, service, service.memory
        self.game, self.moderator = Client(url, GAME_KEY), Client(url, MODERATOR_KEY)


@contextmanager
def serving(memory, warden, moderator_keys=f"night:{MODERATOR_KEY}", api_key=GAME_KEY):
    keys = configured_keys(Settings(api_key=api_key, moderator_keys=moderator_keys))
    service = Service(RecordingWarden(memory, warden))
    server = server_for(service, keys)
    with listen("127.0.0.1", 0) as listener:
        api = Api(url_of(listener), service)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            api.game.get("/docs")
            yield api
        finally:
            server.should_exit = True
            thread.join()


def comment(text, *attributes, **fields):
    wanted = {name: {} for name in attributes or ["TOXICITY"]}
    return {"comment": {"text": text}, "requestedAttributes": wanted, **fields}


def case_of(verdict):
    return next(each["case"] for each in verdict["effects"] if each["type"] == "notify")
