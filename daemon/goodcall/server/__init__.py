"""The daemon process: wiring, watcher, scheduler and socket."""
