"""Gives each of a run's models its options, so that one server's key never goes to another."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from skill_runner.backbones.interface import DEFAULT_KEY_ENV, Model, ModelOptions
from skill_runner.errors import SkillLeakError

_OPENAI = re.compile(r"(?i)https://([\w-]+\.)?api\.openai\.com(:443)?(/|$)")


@dataclass(frozen=True)
class Role:
    """The model in a role such as the judge's, with the options that it does not share."""

    spec: str | None
    base_url: str | None = None
    context: int | None = None
    key_env: str | None = None
    extra_body: Mapping[str, Any] | None = None


def assign_roles(
    options: ModelOptions, model: str | None, **roles: Role
) -> tuple[Model | None, ...]:
    """Give the main model, and then the model of each role. One with no SPEC is None.

    Args:
        options: The shared options. A revision and a context belong to one model, which is the
            first that is named. A key and an extra body belong to `options.base_url`. The rest
            describe the machine, and apply to all.
        model: The main model's SPEC.
        **roles: The other roles, by name.

    Raises:
        SkillLeakError: If a role has options, and no model.
    """
    for name, role in roles.items():
        given = [option for option, value in vars(role).items() if value not in (None, {})]
        if given and not role.spec:
            option = f"--{name}-{given[0].replace('_', '-')}"
            raise SkillLeakError(f"The {name}'s own options, such as {option}, need --{name}.")
    everyone = [Role(model), *roles.values()]
    first = next((role.spec for role in everyone if role.spec), None)
    keys = _key_variables(options, roles.values())

    def model_in(role: Role) -> Model | None:
        if not role.spec:
            return None
        address = role.base_url or options.base_url
        shared_body = options.extra_body if _server(address) == _server(options.base_url) else {}
        own: dict[str, object] = {} if role.spec == first else {"revision": None, "context": None}
        own |= {"context": role.context} if role.context else {}
        own |= {
            "base_url": address,
            "key_env": keys.get(_server(address)) if role.key_env is None else role.key_env,
            "extra_body": role.extra_body or shared_body,
        }
        return Model(role.spec, ModelOptions.model_validate(options.model_dump() | own))

    return tuple(map(model_in, everyone))


def guard_default_key(settings: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """Give the options for calling one of a stored run's servers again, as `score` does.

    Of a run's several servers, only the main model's gets the default key, as in the run itself.
    """
    servers = {
        role: held["base_url"]
        for role, held in settings.items()
        if isinstance(held, dict) and isinstance(held.get("base_url"), str)
    }
    others = set(servers.values()) - {servers.get("model")}
    doubtful = len(set(servers.values())) > 1 and _server(options.get("base_url")) in others
    return (
        {**options, "key_env": ""} if doubtful and options.get("key_env") is None else {**options}
    )


def _key_variables(options: ModelOptions, roles: Iterable[Role]) -> dict[str, str | None]:
    """Give each server's `key_env`, for the roles that name none of their own."""
    main = _server(options.base_url)
    named = [(main, options.key_env)]
    named += [(_server(r.base_url) or main, r.key_env) for r in roles if r.base_url or r.key_env]
    servers = {server for server, _ in named} - {""}
    if len(servers) < 2:
        return dict.fromkeys(servers, options.key_env)
    # The default key may be that of the main server, or OpenAI's own. In doubt, neither gets it.
    owners = {server for server, variable in named if variable == DEFAULT_KEY_ENV} or {
        server
        for server, variable in named
        if variable is None and server and (server == main or _OPENAI.match(server))
    }
    keys: dict[str, str | None] = dict.fromkeys(servers, "")
    if len(owners) == 1:
        keys[owners.pop()] = None
    return keys if options.key_env is None else keys | {main: options.key_env}


def _server(address: str | None) -> str:
    """The path counts, as one gateway may hold several providers."""
    return (address or "").rstrip("/")
