"""Checks an archive: every game, that no game is missing or added, who played whom, and the standings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from mookao.competition.archive import archived_standing, settings_of_format_3
from mookao.competition.archive_format import (
    FORMAT_VERSIONS,
    ArchivedEntrant,
    Fixture,
    Head,
    Table,
    Void,
    read,
)
from mookao.competition.knockout import drawing_lots
from mookao.competition.pairing import next_field
from mookao.competition.rounds import Round, Settings, seat_order, table_sizes
from mookao.competition.standings import standings
from mookao.competition.tally import Tally, table_tallies, undealt_tallies
from mookao.json_values import Json, quote
from mookao.lab import verify_attendance as attendance
from mookao.rules.counting import counted_result
from mookao.rules.dice import commitment
from mookao.rules.errors import InvalidInput
from mookao.rules.game import Game
from mookao.rules.record import digest_of
from mookao.rules.replay import check_record, first_difference

TableId = tuple[int, int]


def check_archive(head: Json, games: Iterable[Json]) -> tuple[int, list[str]]:
    """Returns how many moves were replayed, and notes on what the organiser did. Raises InvalidInput."""
    if head.get("format_version") not in FORMAT_VERSIONS:
        version, latest = quote(head.get("format_version")), FORMAT_VERSIONS[-1]
        raise InvalidInput(f"The archive has format version {version}; this release reads up to {latest}.")
    recount = _Recount(head)
    digest = digest_of(head | {"games": recount.checked(games)})
    attendance.check_latecomers(recount.head, recount.game_rounds)
    recount.check_tables()
    recount.check_rounds()
    recount.check_standings(head["standings"])
    _demand(head["digest"] == digest, "Its digest doesn't match its content, which has been changed.")
    return recount.moves, recount.notes(head)


def _demand(holds: object, otherwise: str) -> None:
    if not holds:
        raise InvalidInput(otherwise)


def _same(path: str, found: object, wanted: object) -> None:
    if difference := first_difference(path, found, wanted):
        raise InvalidInput(difference)


class _Recount:
    def __init__(self, document: Json) -> None:
        self.head = head = read(document, Head)
        self.options = options = head.settings
        _demand(
            commitment(head.seed) == head.commitment, "The tournament's seed doesn't match its commitment."
        )
        _demand(head.format_version >= 3 or not settings_of_format_3(options), "Its settings need format 3.")
        try:
            self.settings = Settings(
                format=options.format,
                table_size=options.table_size,
                seed=head.seed,
                rounds=options.rounds,
                advance=options.advance,
                absent_are_last=head.format_version >= 3,
            )
        except ValueError as error:
            raise InvalidInput(f"Its settings are impossible: {error}") from None
        self.entrants = {entrant.id: entrant for entrant in head.entrants}
        player_ids = [entrant.player_id for entrant in head.entrants if entrant.player_id]
        _demand(len(self.entrants) == len(head.entrants), "Two entrants have one id.")
        _demand(len(set(player_ids)) == len(player_ids), "One player is two entrants.")
        self.history = [Round([table.entrants for table in r.tables], r.sits_out) for r in head.rounds]
        self.tables: dict[TableId, Table] = {}
        for number, (paired, written) in enumerate(zip(self.history, head.rounds, strict=True), 1):
            _demand(written.round == number, f"Round {number} is numbered {quote(written.round)}.")
            _demand(
                paired.entrants <= self.entrants.keys(), f"Round {number} seats somebody who isn't entered."
            )
            self.tables |= {(number, n): table for n, table in enumerate(written.tables, 1)}

        self.moves = 0
        self.game_rounds: list[int] = []
        self.by_round: defaultdict[int, defaultdict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))
        self.played: defaultdict[TableId, list[str]] = defaultdict(list)
        self.started: Counter[TableId] = Counter()
        self.owed: defaultdict[TableId, dict[str, int]] = defaultdict(dict)  # replays: void game to number
        self.forfeits: Counter[str] = Counter()
        self.seeds = {head.seed}
        self.voids: list[tuple[str, Void]] = []
        self.aborted: list[str] = []
        self.last_round: dict[str, Tally] | None = None
        self.drew_lots: set[str] = set()
        self.tallies: defaultdict[str, Tally] = defaultdict(Tally)

    def checked(self, games: Iterable[Json]) -> Iterator[Json]:
        for index, document in enumerate(games):
            where = f"Game {index + 1}"
            try:
                _demand(isinstance(document, dict) and "record" in document, "It has no record.")
                fixture = read(document | {"record": None}, Fixture)
                where += f" (round {fixture.round}, table {fixture.table})"
                self._check_game(index, fixture, document["record"])
            except InvalidInput as error:
                raise InvalidInput(f"{where}: {error}") from None
            yield document

    def check_tables(self) -> None:
        for (round_number, number), table in self.tables.items():
            where, table_id = f"Round {round_number}, table {number}", (round_number, number)
            missing = sorted(set(table.games).difference(self.played[table_id]))
            _demand(not missing, f"{where}: the game {quote(missing and missing[0])} is left out.")
            _demand(table.games == self.played[table_id], f"{where} lists other games than the archive has.")
            was_cut_short = self.head.status == "cancelled" and round_number == len(self.history)
            if was_cut_short or not self._two_stayed(table, round_number, round_number):
                continue
            wanted, started = self.options.games_per_table, self.started[table_id]
            _demand(started == wanted, f"{where} has {started} of its {wanted} games.")
            could_replay = self._two_stayed(table, round_number, len(self.history))
            if could_replay and self.head.status != "cancelled":
                _demand(not self.owed[table_id], f"{where} lacks a replay.")

    def check_rounds(self) -> None:
        """That the right entrants are in each. Who meets whom comes of a search, and is taken as given."""
        for number, paired in enumerate(self.history, 1):
            field, sizes = self._field_after(number - 1), sorted(map(len, paired.groups), reverse=True)
            strays = sorted(field ^ paired.entrants)
            cause = "lacks" if strays and strays[0] in field else "should not have"
            _demand(not strays, f"Round {number} {cause} the entrant {quote(strays and strays[0])}.")
            is_seated = len(field) > 1 and sizes == table_sizes(len(field), self.settings.table_size)
            _demand(
                is_seated and all(t[1:] for t in paired.tables),
                f"Round {number} has tables of the wrong sizes.",
            )
            for entrant_id, tally in self.by_round[number].items():
                self.tallies[entrant_id] += tally
            if number < len(self.history) or self.head.status == "finished":
                self._close_round(number, paired)
        still_in = self.history[-1].entrants if self.history else frozenset(self.entrants)
        if self.head.status == "finished":
            still_in = frozenset(self._field_after(len(self.history)))
            _demand(len(still_in) < 2, f"It is finished, but round {len(self.history) + 1} is left out.")
            self.last_round = self.by_round[len(self.history)]
        for entrant in self.entrants.values():
            self._check_status(entrant, self.settings.format == "knockout" and entrant.id not in still_in)

    def check_standings(self, written: object) -> None:
        unranked = [
            entrant.id for entrant in self.entrants.values() if entrant.left and not entrant.keeps_place
        ]
        rows = standings(
            self.settings,
            self.entrants,
            self.tallies,
            unranked=unranked,
            latecomers=[e.id for e in self.entrants.values() if attendance.is_latecomer(e)],
            history=self.history,
            last_round=self.last_round,
            drew_lots=self.drew_lots,
        )
        _same("standings", written, [archived_standing(row, self.head.format_version) for row in rows])

    def notes(self, document: Json) -> list[str]:
        notes = ["The tournament was cancelled."] * (self.head.status == "cancelled")
        notes += [f"The organiser voided the game {game_id}: {void.reason}" for game_id, void in self.voids]
        if self.head.status == "finished":
            notes += [f"The game {game_id} was aborted, and doesn't count." for game_id in self.aborted]
        for entrant, written in zip(self.head.entrants, document["entrants"], strict=True):
            who = f"{written.get('name') or 'An entrant'} ({entrant.id})"
            notes += [
                f"{who}: {done.type.replace('_', ' ')} by the organiser at {done.at}."
                for done in entrant.interventions
            ]
            notes += [f"{who}: {what}" for what in attendance.describe(entrant)]
            notes += [f"{who}: a drawing of lots decided how far it got."] * (entrant.id in self.drew_lots)
        return notes

    def _close_round(self, number: int, paired: Round) -> None:
        """Notes who drew lots in a knockout, or else counts the games that a table was too empty to play."""
        if self.settings.format == "knockout":
            present = [e.id for e in self.entrants.values() if attendance.is_in_round(e, number + 1)]
            self.drew_lots |= drawing_lots(
                self.settings, present, paired, self.tallies, self.by_round[number]
            )
            return
        is_last = number == self.options.rounds
        for n, table in enumerate(paired.tables, 1):
            present = [e for e in table if attendance.is_there_at_end(self.entrants[e], number, is_last)]
            undealt = self.options.games_per_table - self.started[number, n]
            _demand(
                len(present) < 2 or not undealt, f"Round {number}, table {n} lacks {undealt} of its games."
            )
            for entrant_id, tally in undealt_tallies(table, present, undealt).items():
                self.tallies[entrant_id] += tally

    def _check_game(self, index: int, fixture: Fixture, record: Json) -> None:
        game, table_id = check_record(record), (fixture.round, fixture.table)
        _demand(table_id in self.tables, "There is no such table.")
        _demand(
            record["format_version"] <= self.head.format_version, "Its format is later than the archive's."
        )
        _demand(not game.settings.fixed_deal, "Its deal was chosen, not shuffled.")
        _demand(game.settings.seed not in self.seeds, "Its seed is used twice.")
        _demand(self.options.rated or not game.settings.rated, "It is rated, and the tournament is not.")
        _demand(game.settings.stand_in == self.options.stand_in, "Its stand-in isn't the tournament's.")
        self.seeds.add(game.settings.seed)
        shared = {
            name: getattr(self.options, name) for name in ("ruleset", "rules", "turn_seconds", "max_timeouts")
        }
        for name, wanted in (shared | {"tournament_id": self.head.tournament_id, "first_seat": 0}).items():
            _same(name, record[name], wanted)
        self._check_place(table_id, fixture)
        self._check_seats(index, fixture, game)
        self._count(table_id, fixture, game)

    def _check_place(self, table_id: TableId, fixture: Fixture) -> None:
        if fixture.replaces is not None:
            number = self.owed[table_id].pop(fixture.replaces, None)
            _demand(number == fixture.number, "It replays a game that was not voided to be replayed.")
            return
        number = self.started[table_id] = self.started[table_id] + 1
        _demand(fixture.number <= number, f"The table's game {number}, which came before it, is left out.")
        _demand(fixture.number == number <= self.options.games_per_table, "Its table has one game too many.")

    def _check_seats(self, index: int, fixture: Fixture, game: Game) -> None:
        table = [self.entrants[entrant] for entrant in self.tables[fixture.round, fixture.table].entrants]
        is_open_to_all = fixture.replaces is not None or fixture.round == self.options.rounds
        present = [e for e in table if attendance.is_in_game(e, index, fixture.round, is_open_to_all)]
        _demand(len(present) > 1, "Its table had no two entrants left.")
        seated = seat_order(present, fixture.number - 1)
        _same("entrants", fixture.entrants, [entrant.id for entrant in seated])
        holders = [(seat.player_id, seat.bot) for seat in game.seats]
        _demand(holders == [(e.player_id, e.bot) for e in seated], "Others than its entrants sat in it.")

    def _count(self, table_id: TableId, fixture: Fixture, game: Game) -> None:
        self.moves += game.moves
        self.game_rounds.append(fixture.round)
        self.played[table_id].append(game.id)
        forfeits = [seat.forfeited for seat in game.seats]
        self.forfeits.update(
            entrant for entrant, forfeit in zip(fixture.entrants, forfeits, strict=True) if forfeit
        )
        if fixture.void:
            self.voids.append((game.id, fixture.void))
            if fixture.void.replay:
                self.owed[table_id][game.id] = fixture.number
        elif game.status == "finished":
            table = fixture.entrants if self.settings.format == "knockout" else self.tables[table_id].entrants
            for entrant, tally in table_tallies(table, fixture.entrants, *counted_result(game)).items():
                self.by_round[fixture.round][entrant] += tally
        else:
            self.aborted.append(game.id)

    def _two_stayed(self, table: Table, first_round: int, last_round: int) -> bool:
        return sum(attendance.stayed(self.entrants[e], first_round, last_round) for e in table.entrants) > 1

    def _field_after(self, rounds: int) -> set[str]:
        present = [e.id for e in self.entrants.values() if attendance.is_in_round(e, rounds + 1)]
        return next_field(self.settings, present, self.history[:rounds], self.tallies, self.by_round[rounds])

    def _check_status(self, entrant: ArchivedEntrant, is_out: bool) -> None:
        possible = ["eliminated" if is_out else "active"]
        if entrant.left:
            possible = ["withdrawn"] + ["dropped"] * (
                self.forfeits[entrant.id] >= self.options.drop_after_forfeits
            )
            possible += ["no_show"] * attendance.may_have_missed_check_in(self.head, entrant)
        detail = (
            f"The entrant {quote(entrant.id)} is {entrant.status}, but should be {' or '.join(possible)}."
        )
        _demand(entrant.status in possible, detail)
        _demand(
            not entrant.keeps_place or attendance.may_keep_place(self.head, entrant),
            f"The entrant {quote(entrant.id)} keeps its place, but didn't withdraw in the last round.",
        )
        drops = sum(away.status == "dropped" for away in entrant.absences)
        _demand(
            self.forfeits[entrant.id] >= drops * self.options.drop_after_forfeits,
            f"The entrant {quote(entrant.id)} was dropped with too few forfeits.",
        )
