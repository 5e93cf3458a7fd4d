// All that was done to a player since their own last move. It stays in sight until their next.

import { toldTo } from "../text/story.js";

const OWN_DOING = ["played", "drew", "passed"];
const MOST_LINES = 4;

export class MyNews {
  events = [];

  constructor(mine, names) {
    Object.assign(this, { mine, names });
  }

  add(events) {
    for (const event of events.filter(({ type }) => type !== "reshuffled")) {
      if (event.seat === this.mine && event.type.startsWith("stand_in_")) this.isStoodIn = event.type === "stand_in_started";
      if (!event.number) continue;
      // A move's first event says whose it is. One that the clock made starts with `timed_out`, and may bring a pass.
      if (event.number !== this.number) {
        const isForced = this.isStoodIn || (event.type === "passed" && this.hasTimedOut);
        this.isOwnMove = event.seat === this.mine && OWN_DOING.includes(event.type) && !isForced;
        this.hasTimedOut = event.type === "timed_out";
        this.number = event.number;
        if (this.isOwnMove) this.events = [];
      }
      const isChosen = this.isOwnMove && OWN_DOING.includes(event.type) && event.reason !== "no_call";
      if (!isChosen && toldTo(this.mine, event, this.names)) this.events.push(event);
    }
  }

  get lines() {
    return this.events.slice(-MOST_LINES).map((event) => toldTo(this.mine, event, this.names));
  }
}
