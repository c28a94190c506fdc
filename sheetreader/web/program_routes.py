"""The program itself: pairing a phone, the language, the guide, the home screen and quitting."""

import json
import secrets
import threading
from pathlib import Path

from flask import Blueprint, Response, abort, current_app, redirect, request, send_from_directory, url_for
from flask.typing import ResponseReturnValue as Answer

from sheetreader.texts import LANGUAGES, say
from sheetreader.web.guard import COOKIE_SECONDS, from_this_computer
from sheetreader.web.site import language, page, site

routes = Blueprint("program", __name__)
GUIDE = Path(__file__).parents[1] / "guide"
QUITTING = "sheetreader.quitting"  # the key, in `app.extensions`, of the event that ends the server
ICON_SIDES = (192, 512)  # pixels


@routes.before_app_request
def _note_who_asks() -> None:
    request.environ["sheetreader.here"] = from_this_computer()  # for the footer


def _keyed(endpoint: str) -> str:
    guard = site().guard
    return url_for(endpoint, key=guard.secret() if guard.lan and not from_this_computer() else None)


@routes.get("/ping")
def ping() -> Answer:
    """An open page asks this to learn whether the computer still answers."""
    return {"offline": say("web.offline", language())}


@routes.get("/connect")
def connect() -> Answer:
    import segno

    guard = site().guard
    addresses = guard.phone_urls(request.environ["SERVER_PORT"])
    codes = [segno.make(a).svg_inline(omitsize=True, light="#fff", svgclass="qr", lineclass=None) for a in addresses]
    return page("connect.html", lan=guard.lan, codes=list(zip(addresses, codes, strict=True)))


@routes.get("/connect/new")
def ask_to_renew() -> Answer:
    return page("renew.html", once=secrets.token_hex(8))


@routes.post("/connect")
def renew() -> Answer:
    if not request.args.get("once"):
        return redirect(url_for(".ask_to_renew"), 303)
    site().guard.secret(renew=True)
    return redirect(_keyed(".connect"), 303)


@routes.get("/language/<lang>")
def choose_language(lang: str) -> Answer:
    referrer = request.referrer or ""
    response = redirect(referrer if referrer.startswith(request.host_url) else url_for("camera.home"))
    response.set_cookie("lang", lang if lang in LANGUAGES else "", COOKIE_SECONDS, samesite="Lax")
    return response


@routes.get("/help")
def guide() -> Answer:
    from markdown_it import MarkdownIt

    text = MarkdownIt().render((GUIDE / f"{language()}.md").read_text(encoding="utf-8"))
    return page("guide.html", text=text.replace('src="', f'src="{url_for(".guide")}/'))


@routes.get("/help/<name>.png")
def guide_picture(name: str) -> Answer:
    return send_from_directory(GUIDE, f"{name}.png", mimetype="image/png")


@routes.get("/manifest.json")
def manifest() -> Answer:
    """The key is in the address, as a page on the home screen may have cookies of its own."""
    icons = [
        {"src": url_for("static", filename=f"icon-{side}.png"), "sizes": f"{side}x{side}", "type": "image/png"}
        for side in ICON_SIDES
    ]
    name = say("web.name", language())
    described = {
        "id": "/",
        "name": name,
        "short_name": name,
        "lang": language(),
        "start_url": _keyed("camera.home"),
        "scope": "/",
        "display": "minimal-ui",
        "theme_color": "#17553b",
        "background_color": "#f7f4ec",
        "icons": icons,
    }
    return Response(json.dumps(described), mimetype="application/manifest+json")


@routes.post("/quit")
def quit_program() -> Answer:
    """Not from a phone, which could not start it again."""
    if not from_this_computer():
        abort(403)
    quitting: threading.Event = current_app.extensions[QUITTING]
    quitting.set()
    return page("goodbye.html")
