"""Liveness, stopping, pausing and live notices. Every version must understand every other's `ping` and `shutdown`."""

import msgspec

from goodcall.protocol.method import Method, Params


class Process(msgspec.Struct):
    pid: int


class Pong(Process):
    version: str


class Pause(msgspec.Struct):
    paused_since: str | None


class CaptureNotice(msgspec.Struct):
    id: str
    session: str
    ts: str
    category: str
    summary: str | None
    anonymized: bool
    line: str
    title: str


class WatchEvent(msgspec.Struct, omit_defaults=True):
    watching: bool = False  # sent first
    capture: CaptureNotice | None = None


PING = Method("ping", Params, Pong)
SHUTDOWN = Method("shutdown", Params, Process)
PAUSE = Method("pause", Params, Pause)
RESUME = Method("resume", Params, Pause)
WATCH = Method("watch", Params, type(None), WatchEvent)
