"""The repositories that make up a release on the Hub: the dataset, the metrics and the board."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import RepoCard

from skill_runner.hub.board import BoardTable
from skill_runner.hub.board_files import board_files
from skill_runner.hub.bundle import files_in
from skill_runner.resources import dataset_path, metric_names, metric_path
from skill_runner.runs.pages import render_page


@dataclass(frozen=True)
class Repo:
    """A repository's files, ready to send."""

    kind: str  # dataset or space
    id: str
    files: Mapping[str, bytes]

    @property
    def path(self) -> str:
        """Its path in the Hub's addresses."""
        return f"{self.kind}s/{self.id}"


def release(namespace: str, board: Sequence[BoardTable]) -> Iterator[Repo]:
    """Lay out the dataset, each metric, and the leaderboard if it has a table."""
    splits = Path(dataset_path())
    names = ["README.md", *(name for name in files_in(splits) if not name.startswith("."))]
    files = {name: (splits / name).read_bytes() for name in names}
    yield Repo("dataset", f"{namespace}/skill-leak", files)
    yield from (_metric(namespace, name) for name in metric_names())
    if board:
        yield Repo("space", f"{namespace}/skill-leak-leaderboard", board_files(board))


def _metric(namespace: str, name: str) -> Repo:
    """Lay out a metric as a static Space, where `evaluate` looks for a script of the same name."""
    folder, repo = Path(metric_path(name)), f"{namespace}/{name}"
    card = RepoCard((folder / "README.md").read_text("utf-8").replace(f"metrics/{name}", repo))
    card.data["sdk"] = "static"
    page = render_page("hub/metric.html.jinja", name=name, card=card.text.strip())
    files = {each: (folder / each).read_bytes() for each in (f"{name}.py", "requirements.txt")}
    return Repo(
        "space", repo, {"README.md": str(card).encode(), "index.html": page.encode(), **files}
    )
