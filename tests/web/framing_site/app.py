"""A site that frames the table, as docs/integrating.md says. It runs as `python app.py PORT`."""

import secrets
import sys

from flask import Flask, abort, redirect, render_template, request, session

from mookao_sdk import ApiError, Client, MookaoError

app = Flask(__name__, template_folder=".")
app.secret_key = secrets.token_bytes()
app.config["SESSION_COOKIE_SAMESITE"] = "Lax"

# The site's own token never leaves this process.
site = Client()
player_ids: dict[str, str] = {}  # by user. A real site keeps these in its database


@app.get("/")
def home() -> str:
    user = session.get("user")
    games = list(site.list_games(player_id=player_ids[user], status="playing")) if user else []
    return render_template("page.html", user=user, others=sorted(player_ids.keys() - {user}), games=games)


@app.post("/sign-in")
def sign_in():
    """Stands in for your own sign-in, which would ask for more than a name."""
    user = request.form["name"].strip()
    if user not in player_ids:
        player_ids[user] = site.create_player(user, managed=True)["id"]
    session["user"] = user
    return redirect("/", 303)


@app.post("/games")
def start_game():
    rival = player_ids.get(request.form["rival"])
    seats = [f"player:{own_player_id()}", f"player:{rival}" if rival else "bot:greedy"]
    # With a join code that nobody knows, no stranger can take a seat in the rematch.
    game = site.create_game(request.form["ruleset"], seats, join_code=secrets.token_urlsafe())
    return redirect(f"/games/{game['id']}", 303)


@app.get("/games/<game_id>")
def table(game_id: str):
    if "user" not in session:
        return redirect("/")
    return render_template("page.html", user=session["user"], **table_address(game_id))


@app.post("/games/<game_id>/address")
def table_address(game_id: str) -> dict[str, str]:
    """The page asks again when its token has run out."""
    token = site.create_play_token(own_player_id(), game_id=game_id)
    return {"address": f"{site.url}/?game={token['game_id']}&embed#token={token['token']}"}


@app.errorhandler(MookaoError)
def explain(error: MookaoError):
    return render_template("page.html", error=error), error.status if isinstance(error, ApiError) else 502


def own_player_id() -> str:
    return player_ids[session["user"]] if "user" in session else abort(401)


if __name__ == "__main__":
    app.run("localhost", int(sys.argv[1]))
