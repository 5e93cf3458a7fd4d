"""Gathers pairs of similar bots into groups, so that ten copies of one bot are not 45 lines."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from mookao.json_values import Json


@dataclass(eq=False)
class Group:
    names: set[str]
    same_files: list[list[str]] = field(default_factory=list)
    links: list[Json] = field(default_factory=list)  # the closest pairs that join all the names
    has_more: bool = False  # whether it has pairs that neither of those shows


def groups_of(pairs: Sequence[Json], students: Container[str]) -> list[Group]:
    """Kruskal's algorithm picks the links. Among equals, one to the exam's own bot explains the most."""
    groups = {name: Group({name}) for pair in pairs for name in pair["bots"]}
    for pair in pairs:
        if pair["identical"]:
            _join(groups, *pair["bots"])
    for group in set(groups.values()):
        group.same_files = [sorted(group.names)] if len(group.names) > 1 else []
    alike = (pair for pair in pairs if not pair["identical"])
    for pair in sorted(alike, key=lambda pair: (-pair["agreement"], pair["bots"][1] in students)):
        first, second = pair["bots"]
        if _join(groups, first, second):
            groups[first].links.append(pair)
        else:
            groups[first].has_more = True
    found = list(dict.fromkeys(groups.values()))
    for group in found:
        group.links.sort(key=lambda pair: -pair["agreement"])
    return found


def _join(groups: dict[str, Group], first: str, second: str) -> bool:
    """Returns false if the two were in one group already."""
    kept, gone = groups[first], groups[second]
    if kept is gone:
        return False
    kept.names |= gone.names
    kept.same_files += gone.same_files
    kept.links += gone.links
    kept.has_more |= gone.has_more
    groups.update(dict.fromkeys(gone.names, kept))
    return True
