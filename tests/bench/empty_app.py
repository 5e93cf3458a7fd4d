"""Flask with one empty route, and nothing of ours."""

from flask import Flask

app = Flask(__name__)
app.add_url_rule("/", "empty", lambda: "")
