"""Agreeing to more hosts."""

import msgspec

from goodcall.protocol.method import Method, Params


class AllowParams(Params):
    hosts: tuple[str, ...] = ()  # with none, the daemon only looks for its folders again


class AgreedHosts(msgspec.Struct):
    since: dict[str, str]  # when each was agreed to


ALLOW_HOSTS = Method("allow_hosts", AllowParams, AgreedHosts)
