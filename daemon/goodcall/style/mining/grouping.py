"""Groups the requests that ask the same thing, however they put it."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from goodcall.style.mining.meaning import ALIKE, Meaning
from goodcall.style.mining.requests import Request
from goodcall.style.mining.weighing import WeightedRequest, strongest_first, support_of


@dataclass(frozen=True)
class Group:
    centre: Request
    members: list[WeightedRequest]  # the strongest first; the centre too
    opponents: list[Request]

    @property
    def key(self) -> str:
        """Made of the terms that most members share, so that it outlasts a change of centre."""
        counts = Counter(term for request, _ in self.members for term in request.terms)
        shared = [term for term, count in counts.items() if 2 * count > len(self.members)]
        return self.centre.key(shared if len(shared) > 1 and not self.centre.general_wording else ())


def group_requests(chances: Mapping[Request, float], taken: Collection[Request], meaning: Meaning) -> Iterator[Group]:
    """Every member is close to its group's centre, so a group cannot drift from one subject to another.

    `taken` are the requests that a rule rests on already. No group forms around what is like one of them.
    """
    near = _neighbours(chances, meaning)
    in_turn = defaultdict(list)
    for request in near:
        in_turn[request.turn.id].append(request)
    free = set(near)

    def take(requests: Collection[Request]) -> None:
        free.difference_update(it for request in requests for it in in_turn[request.turn.id] if it.overlaps(request))

    def members_of(centre: Request) -> list[WeightedRequest]:
        agreeing = ((it, likeness) for it, likeness in near[centre] if it in free and centre.agrees_with(it))
        return [WeightedRequest(it, likeness * chances[it]) for it, likeness in agreeing]

    def rank(index: int) -> tuple[bool, float, int]:
        """The oldest general wording leads, so that a rule keeps its key as evidence is added."""
        centre = centres[index]
        return (False, 0, index) if centre.general_wording else (True, -support_of(members_of(centre)), index)

    take(taken)
    first_of_each = {it.plain: it for it in reversed(near) if it in free}
    centres = [it for it in near if it.general_wording or first_of_each.get(it.plain) is it]
    centres = [it for it in centres if it.general_wording or not any(other in taken for other, _ in near[it])]
    ranks = sorted(map(rank, range(len(centres))))
    while ranks:
        was = heapq.heappop(ranks)
        centre = centres[was[2]]
        if centre not in free:
            continue
        if (now := rank(was[2])) != was:
            heapq.heappush(ranks, now)
            continue
        members = strongest_first(members_of(centre))
        take([centre, *(it.request for it in members)])
        yield Group(centre, members, [it for it, _ in near[centre] if not centre.agrees_with(it)])


def _neighbours(chances: Mapping[Request, float], meaning: Meaning) -> dict[Request, list[tuple[Request, float]]]:
    """For each direct request, those like it. Requests in the same words share one list."""
    saying = defaultdict(list)
    for request in chances:
        if request.is_direct:
            saying[request.plain].append(request)
    texts = list(saying)
    lists = {
        text: [(request, likeness) for index, likeness in found.items() for request in saying[texts[index]]]
        for text, found in zip(texts, meaning.neighbours(texts, texts, ALIKE), strict=True)
    }
    return {request: lists[request.plain] for request in chances if request.is_direct}
