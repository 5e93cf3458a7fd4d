// A whole bot with no library, for Node 18 or later. It plays every turn in every game of its player.
//
//   MOOKAO_URL=http://127.0.0.1:8000 MOOKAO_TOKEN=... node bot.mjs [GAMES]
//
// With no token it registers, and starts a game against a house bot. It stops when GAMES have ended.

const url = (process.env.MOOKAO_URL || "http://127.0.0.1:8000").replace(/\/+$/, "");
let token = process.env.MOOKAO_TOKEN;
let gamesLeft = Number(process.argv[2] ?? (token ? Infinity : 1));

function play(hand) {
  const plays = hand.legal_moves.filter((move) => move.type === "play");
  return plays.sort((a, b) => b.cards.length - a.cards.length)[0] ?? hand.legal_moves[0];
}

// Sending again is safe: a move carries its turn token, and the key covers a new game.
async function post(path, body) {
  const headers = { "Content-Type": "application/json", "Idempotency-Key": `${Date.now()}-${Math.random()}` };
  if (token) headers.Authorization = `Bearer ${token}`;
  for (let pause = 100; ; pause = Math.min(2 * pause, 2000)) {
    let response, answer;
    try {
      const signal = AbortSignal.timeout(40_000);
      response = await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body), signal });
      answer = await response.json();
    } catch (error) {
      console.error(`No answer from ${url}: ${error.cause?.code ?? error.message}`);
    }
    if (answer && response.ok) return answer;
    if (answer && response.status < 500) throw new Error(`${answer.detail} (${answer.code})`);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

const isNew = !token;
token ||= (await post("/v1/players", { name: "JavaScript bot", kind: "bot" })).token;
let cursor = (await post("/v1/turns", { finished_after: "now" })).finished_cursor;
if (isNew) await post("/v1/games", { ruleset: "mookao", seats: ["me", "bot:greedy"] });

let moves = [];
while (gamesLeft > 0) {
  const answer = await post("/v1/turns", { moves, wait: 20, finished_after: cursor });
  cursor = answer.finished_cursor;

  // A turn whose move was refused is offered again. Don't send the same move for ever.
  const refused = new Set();
  answer.results.forEach((result, index) => {
    if (result.status < 400) return;
    console.error(`Game ${moves[index].game_id}: ${result.detail}`);
    refused.add(moves[index].turn_token);
  });
  moves = answer.turns.map((hand) => ({
    game_id: hand.game_id,
    turn_token: hand.turn_token,
    move: refused.has(hand.turn_token) ? hand.legal_moves[0] : play(hand),
  }));

  for (const hand of answer.finished) {
    console.log(`Game ${hand.game_id}: ${hand.result ? `place ${hand.result.places[hand.seat]}` : hand.status}`);
    gamesLeft -= 1;
  }
}
