"""Reads a download into one entry for each student. Nothing here runs a bot."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from mookao.rules.errors import InvalidInput
from mookao.uploads.downloads.authors import Author, Claim
from mookao.uploads.downloads.contents import Folder, Zip, as_text, contents_of, zip_in
from mookao.uploads.downloads.saved import LIST_NAME, MAX_LIST_BYTES, listed_claims
from mookao.uploads.downloads.sites import site_claims
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.bots.start_file import MAX_DEPTH, advice_on, is_python, is_zip_name

MAX_STUDENTS = 1000

_WHOLE_DOWNLOAD = "it is a whole download. Name it by itself"

_Claims = list[tuple[str | None, Claim]]  # each with the name of its file or folder, if it has one


@dataclass
class Student:
    """Or a group. `files` go by their names in the student's own folder, and "" names all that was sent."""

    name: str
    site_id: str | None
    is_late: bool
    path: str  # where a person finds it in the download
    files: dict[str, Path] = field(default_factory=dict)
    problem: str = ""  # why there are no files


@dataclass
class Download:
    site: str  # "Moodle", "Canvas", "MooKao", or "" for plain files
    students: list[Student]
    strays: dict[str, str]  # the paths that are nobody's, each with the reason


def read_download(path: Path, scratch: Path) -> Download:
    """`path` is a folder, or a zip, which is unpacked under `scratch`. Raises InvalidInput."""
    try:
        with contents_of(path) as contents:
            return _read(_unwrapped(contents), scratch)
    except OSError as error:
        raise InvalidInput(f"Can't read {as_text(str(path))!r}: {error.strerror}.") from None
    except NoSuchBot as refusal:
        raise InvalidInput(f"Can't read {as_text(str(path))!r}. {refusal}") from None


def is_one_bot(path: Path) -> bool:
    """Tells a zip of one bot from a zip of a class's."""
    with suppress(OSError, NoSuchBot), contents_of(path) as contents:
        contents = _unwrapped(contents)
        site, claims, strays = _sort_out(contents)
        has_many = site or len(claims) > 1 or _WHOLE_DOWNLOAD in strays.values()
        return not has_many or (_has_start_file(contents) and site != "Moodle")
    return False


def _read(contents: Folder | Zip, scratch: Path) -> Download:
    site, claims, strays = _sort_out(contents)
    by_author = defaultdict[object, _Claims](list)
    for name, claim in claims:
        # Plain files of one name, such as ala.py and ala.zip, may be two people's.
        by_author[claim.author if claim.author.site_id or site else name].append((name, claim))
    if len(by_author) > MAX_STUDENTS:
        raise InvalidInput(f"A download may hold {MAX_STUDENTS:,} bots at most, not {len(by_author):,}.")
    if isinstance(contents, Zip) and any("\ufffd" in claim.author.name for _, claim in claims):
        raise NoSuchBot(
            "Its names are not in UTF-8, as happens in a zip that Windows makes. Unpack it first."
        )
    students = [_student(contents, own, scratch) for own in by_author.values()]
    return Download(site, students, {as_text(str(contents.path / name)): why for name, why in strays.items()})


def _student(contents: Folder | Zip, claims: _Claims, scratch: Path) -> Student:
    names = {own: name for name, claim in claims if name for own in claim.own_names}
    first = next(filter(None, (*names.values(), *(name for name, _ in claims))), "")
    author, is_late = claims[0][1].author, any(claim.is_late for _, claim in claims)
    student = Student(as_text(author.name), author.site_id, is_late, as_text(str(contents.path / first)))
    if not names:
        student.problem = next(filter(None, (claim.problem for _, claim in claims)), "It has no file.")
        return student
    try:
        student.files = contents.files(names, scratch)
    except NoSuchBot as refusal:
        student.problem = str(refusal)
    except OSError as error:
        student.problem = f"Its files can't be unpacked: {error.strerror}."
    return student


def _sort_out(contents: Folder | Zip) -> tuple[str, _Claims, dict[str, str]]:
    """Returns the site, the claims, and the names that are nobody's, each with the reason."""
    site, claims = _named_by_a_site(contents)
    taken = {LIST_NAME, "__init__.py", *(name for name, _ in claims)}
    rest = [
        name
        for name in contents.names
        if name not in taken and not name.startswith(".") and not contents.holds(name, "pyvenv.cfg")
    ]
    bots = {name: _stem(contents, name) for name in rest if _may_be_a_bot(contents, name)}
    strays = {}
    for name in rest:
        stem = bots.get(name) or PurePath(name).stem.removesuffix(".tar")
        if name in bots and _holds_a_download(contents, name):
            strays[name] = _WHOLE_DOWNLOAD
        elif name in bots:
            claims.append((name, Claim(Author(stem), ("",))))
        elif advice_on(name) and stem not in bots.values():  # somebody meant it as a bot
            claims.append((name, Claim(Author(stem), (), problem=f"It is {name!r:.80}. {advice_on(name)}")))
        else:
            strays[name] = "it is no .py file and no bot's folder"
    return site, claims, strays


def _named_by_a_site(contents: Folder | Zip) -> tuple[str, _Claims]:
    if LIST_NAME in contents.names and not contents.is_folder(LIST_NAME):
        # A system may have changed the form of the names' accents since they were listed.
        there = {as_text(name): name for name in contents.names}
        with contents.open(LIST_NAME) as file:
            listed = listed_claims(file.read(MAX_LIST_BYTES))
        return "MooKao", [(there.get(as_text(name or "")), claim) for name, claim in listed]
    site, claims = site_claims(contents.names)
    return site, list(claims.items())


def _may_be_a_bot(contents: Folder | Zip, name: str) -> bool:
    return contents.is_folder(name) or is_python(name) or is_zip_name(name)


def _stem(contents: Folder | Zip, name: str) -> str:
    return name if contents.is_folder(name) else PurePath(name).stem


def _has_start_file(contents: Folder | Zip) -> bool:
    return any(name in contents.names and not contents.is_folder(name) for name in ("bot.py", "run"))


def _holds_a_download(contents: Folder | Zip, name: str) -> bool:
    """It is never read as one, or a student could send a zip with folders under other people's names."""
    with suppress(OSError, NoSuchBot, InvalidInput):
        if contents.is_folder(name):
            return _is_a_download(contents.within(name))
        if is_zip_name(name):
            with contents.open(name) as file:
                return _is_a_download(zip_in(file, contents.path / name))
    return False


def _is_a_download(contents: Folder | Zip) -> bool:
    contents = _unwrapped(contents)
    authors = {claim.author for _, claim in _named_by_a_site(contents)[1]}
    return len(authors) > 1 and not _has_start_file(contents)


def _unwrapped(contents: Folder | Zip) -> Folder | Zip:
    """A zip that somebody made of a folder has that folder at its top."""
    for _ in range(MAX_DEPTH):
        bots = [name for name in contents.names if _may_be_a_bot(contents, name) and not name.startswith(".")]
        is_wrapper = len(bots) == 1 and contents.is_folder(bots[0]) and not _has_start_file(contents)
        if not (isinstance(contents, Zip) and is_wrapper) or _named_by_a_site(contents)[0]:
            break
        contents = contents.within(bots[0])
    return contents
