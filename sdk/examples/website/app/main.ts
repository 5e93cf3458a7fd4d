// Shows the lobby, or the table whose game's id is after the #, and draws it again after every message.
import { html, render } from "lit-html";
import type { Api } from "../shared";
import { lobby } from "./lobby";
import { type Screen, send, session, socket } from "./mookao";
import { table } from "./table";

const choose = (): Screen => (location.hash ? table(location.hash.slice(1), draw) : lobby());
const follow = () => screen.follows().forEach(send);
let screen = choose();
let isReady = false;
let trouble = "";

function draw() {
  render(html`
    <p role="status">${isReady ? "" : "Connecting…"}</p>
    <p role="alert">${trouble}</p>
    <div ?inert=${!isReady}>${screen.view()}</div>`, document.querySelector("main")!);
}

async function hear(message: Api["LiveMessage"]) {
  if (message.type === "ready") {
    [isReady, trouble] = [true, ""];
    send({ type: "follow", topic: "me" });
    follow();
  } else if (message.type === "problem") {
    trouble = message.detail;
  } else if (message.type === "notice" && message.event === "game.started") {
    if (message.data.seats.some((seat) => seat.player_id === session.player_id)) location.hash = message.data.game_id;
  }
  await screen.hear(message);
  draw();
}

socket.addEventListener("message", ({ data }) => hear(JSON.parse(data)));
socket.addEventListener("close", () => {
  isReady = false;
  draw();
});
addEventListener("hashchange", () => {
  for (const { topic } of screen.follows()) send({ type: "unfollow", topic });
  screen = choose();
  follow();
  draw();
});

// Whatever fails says why, until the next click.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  trouble = event.reason.message;
  draw();
});
addEventListener("click", () => (trouble = ""), { capture: true });
draw();
