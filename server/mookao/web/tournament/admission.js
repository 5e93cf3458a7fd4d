// Who can still come in. After the start one plays from the next round, so there must be one.

export function takesEntrants({ status, format, rounds, progress }) {
  if (status === "registering") return true;
  return ["running", "paused"].includes(status) && format !== "knockout" && progress.round < rounds;
}

/** In the last round the server lets back only those who left in it. */
export const takesReturns = ({ status, format }) => status === "registering" || (["running", "paused"].includes(status) && format !== "knockout");

export const takesSelfEntry = (tournament) =>
  tournament.entry === "open" && takesEntrants(tournament) && (tournament.status === "registering" || tournament.late_entry);
