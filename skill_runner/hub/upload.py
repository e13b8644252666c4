"""Sends files to the Hub. Its address and the token are huggingface_hub's own settings."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from huggingface_hub import CommitOperationAdd, HfApi, RepoCard
from huggingface_hub.errors import RemoteEntryNotFoundError, RepositoryNotFoundError
from huggingface_hub.utils import validate_repo_id

from skill_runner.errors import SkillLeakError
from skill_runner.hub.bundle import files_in
from skill_runner.hub.model_card import EVAL_RESULTS, MODEL_INDEX
from skill_runner.hub.publish import Repo


def require_repo_id(repo: str) -> None:
    """Raise a `SkillLeakError` unless this is a valid id on the Hub."""
    try:
        validate_repo_id(repo)
    except ValueError as error:
        raise SkillLeakError(str(error)) from None


def upload_release(repos: Sequence[Repo], private: bool) -> Iterator[str]:
    """Send each repository, and give its address.

    Raises:
        SkillLeakError: If the Hub fails, or a repository of the same name is not SkillLeak's.
    """
    api = HfApi()
    for repo in repos:
        with _reaching(repo.id):
            card = _card_of(api, repo.id, repo.kind)
        if card is not None and "SkillLeak" not in card:
            raise SkillLeakError(f"{repo.path} exists, and is not SkillLeak's. Nothing was sent.")
    for repo in repos:
        with _reaching(repo.id), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "It seems that you are about to commit a data file")
            sdk = "static" if repo.kind == "space" else None
            address = api.create_repo(
                repo.id, repo_type=repo.kind, private=private, exist_ok=True, space_sdk=sdk
            )
            api.create_commit(
                repo.id, _added(repo.files), repo_type=repo.kind, commit_message="Publish SkillLeak"
            )
        yield str(address)


def open_pull_request(bundle: Path, repo: str, kind: str) -> str:
    """Offer a bundle to a repository, and give the address. A model also gets the metadata."""
    api, name = HfApi(), bundle.resolve().name
    held = {each: (bundle / each).read_bytes() for each in files_in(bundle)}
    home = "skill-leak" if kind == "model" else "results"
    files = {f"{home}/{name}/{each}": data for each, data in held.items()}
    with _reaching(repo):
        if kind == "model":
            if not yaml.safe_load(held[EVAL_RESULTS]):
                raise SkillLeakError("The run has only controls, so it has no figure for a model.")
            files[f".eval_results/skill-leak-{name}.yaml"] = held[EVAL_RESULTS]
            files["README.md"] = _with_index(_card_of(api, repo, kind), held[MODEL_INDEX]).encode()
        commit = api.create_commit(
            repo,
            _added(files),
            repo_type=kind,
            create_pr=True,
            commit_message=f"Add the SkillLeak results {name}",
            commit_description=f"To check them: `skill-leak verify {home}/{name}`",
        )
    return commit.pr_url or commit.commit_url


def _with_index(text: str | None, ours: bytes) -> str:
    """Adds our results to a card's own, which stay as they are."""
    card, [index] = RepoCard(text or "---\n{}\n---\n"), yaml.safe_load(ours)["model-index"]
    card.data["model-index"] = card.data.get("model-index") or [{**index, "results": []}]
    results = card.data["model-index"][0].setdefault("results", [])
    results += [each for each in index["results"] if each not in results]
    return str(card)


def _card_of(api: HfApi, repo: str, kind: str) -> str | None:
    try:
        with TemporaryDirectory() as cache:
            path = api.hf_hub_download(repo, "README.md", repo_type=kind, cache_dir=cache)
            return Path(path).read_bytes().decode("utf-8-sig")
    except (RepositoryNotFoundError, RemoteEntryNotFoundError):
        return None


def _added(files: Mapping[str, bytes]) -> list[CommitOperationAdd]:
    return [CommitOperationAdd(name, data) for name, data in files.items()]


@contextmanager
def _reaching(repo: str) -> Iterator[None]:
    try:
        yield
    except SkillLeakError:
        raise
    except Exception as error:  # the client and its transport have errors of their own
        raise SkillLeakError(
            f"Cannot send to {repo}. Check its name, your connection and `hf auth login`. "
            f"({' '.join(str(error).split())[:300]})"
        ) from error
