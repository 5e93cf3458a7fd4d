export default { entrant: { next_game: "" } };
