"""What an agent is reminded of in a project: the kept calls, and the promoted rules."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from goodcall.models.jobs.sight import Sight
from goodcall.models.language.viewers import may_see
from goodcall.moments.lookup import Folder
from goodcall.moments.workspace import Workspace
from goodcall.privacy.places import Place, Places
from goodcall.protocol.recall import PROMOTED_RULES, RECALL, ProjectParams, PromotedRule, PromotedRules
from goodcall.server.app import App, Stored
from goodcall.server.caller import Caller
from goodcall.server.handlers import guards, handles
from goodcall.server.relay import Relay

if TYPE_CHECKING:
    from goodcall.style.rules.history import Promoted


@handles(RECALL)
def recall(app: App, params: ProjectParams, caller: Caller) -> str:
    from goodcall.integration.recall import recall_text

    space, here, withheld = app.space, Folder(params.folder), caller.withheld_sessions()
    sessions = {id for place, ids in space.sessions.by_place().items() if here.holds(place) for id in ids}
    moments = (moment for session in sessions - withheld for moment in space.moments.of_session(session))
    return recall_text(it for it in moments if it.is_captured and it.phase != "rejected" and here.holds(it.place))


@guards(RECALL)
def recall_for_an_agent(relay: Relay, params: ProjectParams, handle: Callable[[ProjectParams], str]) -> str:
    return handle(params) if relay.may_recall else ""


@handles(PROMOTED_RULES)
def rules(app: Stored, params: ProjectParams, caller: Caller) -> PromotedRules:
    """A rule that was promoted to one project's rules file is listed only there."""
    from goodcall.style.rules.history import promoted_rules

    here = Places().find(params.folder).project
    found = [it for it in promoted_rules(app.space.ledger).values() if it.target != "project" or here in it.projects]
    seen = [rule for rule in found if caller.sight is None or _is_seen(rule, app.space, caller.sight)]
    return PromotedRules([PromotedRule(rule.rule, rule.ts[:10]) for rule in seen], len(found) - len(seen))


@guards(PROMOTED_RULES)
def rules_for_an_agent(
    relay: Relay, params: ProjectParams, handle: Callable[[ProjectParams], PromotedRules]
) -> PromotedRules:
    relay.check_may_search()
    return handle(params)


def _is_seen(rule: "Promoted", space: Workspace, sight: Sight) -> bool:
    """A rule records only the projects and hosts that it was said in, so all of their sessions have to be seen."""
    from goodcall.style.rules.history import Provenance, provenance_of

    said = provenance_of(space.ledger, rule.id) or Provenance()
    projects, viewer, settings = {*rule.projects, *said.projects}, sight.viewer, space.config.current()
    said_in = {*rule.hosts, *said.hosts}
    places = [space.places.find(project, None, settings) for project in projects] or [Place()]
    if viewer is None or not all(may_see(viewer, settings, place) for place in places):
        return False
    if not said_in <= {viewer.own_host, *viewer.agreed_hosts}:
        return False
    hosts, withheld = space.sessions.hosts(), sight.withheld_sessions()
    return not any(
        not said_in or hosts.get(session) in said_in
        for place, sessions in space.sessions.by_place().items()
        if place.project in projects or not projects
        for session in sessions & withheld
    )
