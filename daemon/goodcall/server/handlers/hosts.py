"""Agreeing to more hosts."""

from goodcall.protocol.hosts import ALLOW_HOSTS, AgreedHosts, AllowParams
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import handles
from goodcall.store.host_consent import agree_to_hosts


@handles(ALLOW_HOSTS)
def allow_hosts(app: App, params: AllowParams, caller: Caller) -> AgreedHosts:
    app.space.config.current()
    agree_to_hosts(app.space.ledger, params.hosts)
    app.pipeline.take_up_new_hosts()
    return AgreedHosts(dict(app.space.consent.hosts))
