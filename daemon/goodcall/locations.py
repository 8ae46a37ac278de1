"""Where each of our files is."""

import os
from dataclasses import dataclass
from pathlib import Path

from goodcall import paths
from goodcall.errors import ConfigError


@dataclass(frozen=True)
class Locations:
    home: Path
    store: Path
    sidecar: Path
    local_config: Path

    @property
    def shared_config(self) -> Path:
        return self.store.with_name("judgment-evidence.toml")

    @property
    def tombstone(self) -> Path:
        return self.store.with_name(".judgment-evidence-declined")

    @property
    def state_dir(self) -> Path:
        return Path(paths.state_dir_beside(str(self.sidecar)))

    @property
    def socket(self) -> Path:
        return Path(paths.socket_in(str(self.state_dir)))

    @property
    def ledger(self) -> Path:
        return self.state_dir / "ledger.jsonl"

    @property
    def database(self) -> Path:
        return self.state_dir / "state.db"

    @property
    def corrupt_database(self) -> Path:
        return self.state_dir / "state.db.corrupt"

    @property
    def index_backup(self) -> Path:
        return self.state_dir / "index-backup.db"

    @property
    def kept_out(self) -> Path:
        return self.state_dir / "kept-out.jsonl"

    @property
    def model_verdicts(self) -> Path:
        return self.state_dir / "model-verdicts.jsonl"

    @property
    def scratch(self) -> Path:
        """Exists only during a backup or a restore."""
        return self.state_dir / "scratch"

    @property
    def audits(self) -> Path:
        return self.state_dir / "audits"

    @property
    def torn_lines(self) -> Path:
        return self.state_dir / "torn-lines.txt"

    @property
    def instance_lock(self) -> Path:
        return self.state_dir / "daemon.lock"

    @property
    def store_lock(self) -> Path:
        return self.state_dir / "stores.lock"

    @property
    def log(self) -> Path:
        return self.state_dir / "daemon.log"

    def check(self) -> None:
        """Refuses a layout in which syncing the main store's folder would carry private files along."""
        for name, path in (("main store", self.store), ("sidecar", self.sidecar)):
            if os.path.isdir(path):
                raise ConfigError(f"the {name} should be a file, such as {path / paths.STORE_NAME}; {path} is a folder")
        shared_trees = {_real(self.store.parent), _real(self.store).parent}
        for name, path in (("sidecar", self.sidecar), ("state folder", self.state_dir)):
            for tree in shared_trees:
                if _is_inside(_real(path), tree) or _is_inside(_real(path.parent), tree):
                    raise ConfigError(
                        f"the {name} ({path}) is inside the main store's folder ({tree}), so sharing that folder "
                        "would share your private words. Choose another place for `sidecar` or `store`."
                    )

    def shorten(self, path: str | Path) -> str:
        return paths.shorten(path, self.home)


def locate() -> Locations:
    return Locations(
        home=Path.home(),
        store=Path(paths.store_path()),
        sidecar=Path(paths.sidecar_path()),
        local_config=Path(paths.local_config_path()),
    )


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_inside(path: Path, tree: Path) -> bool:
    if path.is_relative_to(tree):
        return True
    # On a volume that ignores letter case, two spellings name one folder.
    return os.path.isdir(tree) and any(os.path.isdir(up) and up.samefile(tree) for up in (path, *path.parents))
