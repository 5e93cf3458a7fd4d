// A bot as a program: a Hand comes in on each line, and a move goes out. Try: mookao arena javascript greedy
import { createInterface } from "node:readline";

const shed = (move) => move.cards?.length ?? 0;

for await (const line of createInterface({ input: process.stdin })) {
  const hand = JSON.parse(line);
  if (hand.status !== "playing") continue; // that game is over, and takes no answer
  const move = hand.legal_moves.reduce((best, next) => (shed(next) > shed(best) ? next : best));
  console.log(JSON.stringify(move));
}
