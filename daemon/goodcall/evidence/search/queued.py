"""The matches that `log` cannot list, because they wait in the queue."""

from goodcall.evidence.catalog import folded
from goodcall.evidence.search.indexing import wording_text
from goodcall.moments.forgotten import is_in_repo
from goodcall.moments.moment import Moment
from goodcall.moments.workspace import Workspace
from goodcall.protocol.evidence import Query


def count_queued(space: Workspace, query: Query) -> int:
    """How many suggestions and candidates meet the query, as an entry would."""
    words = list(map(folded, query.words))

    def meets_query(moment: Moment) -> bool:
        turn, wording = moment.turn, wording_text(moment.model_title, moment.wording)
        text = folded(" ".join(filter(None, (turn.text, turn.agent.words, wording, moment.place.repo, turn.branch))))
        return (
            all(word in text for word in words)
            and (not query.categories or moment.category_if_kept in query.categories)
            and (query.repo is None or is_in_repo(query.repo, moment.place))
        )

    waiting = space.moments.unfinished_between(str(query.since or ""), f"{query.until or '9999'}~", "")
    return sum(meets_query(moment) for moment in waiting if not moment.is_captured)
