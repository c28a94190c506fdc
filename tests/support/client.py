"""The page without a browser."""

import io
import time

from sheetreader.web.app import create_app
from sheetreader.web.guard import Guard

JSON = {"Accept": "application/json"}


def client_of(archive, lan=False):
    return create_app(archive, Guard(archive.folder, lan), "en").test_client()


def send(client, path, name="a.jpg"):
    return client.post("/uploads", data={"photo": (io.BytesIO(path.read_bytes()), name)}).location


def outcome(client, place):
    for _ in range(1200):
        if client.get(place, headers=JSON).json["done"]:
            return client.get(place, follow_redirects=True)
        time.sleep(0.05)
    raise AssertionError("the upload was never read")
