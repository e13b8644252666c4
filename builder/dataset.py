"""The `datasets` builder, with one config for each view."""

from collections.abc import Iterator
from typing import Any

import datasets

from builder.audit import cases as audit
from builder.cross_user import reference
from builder.cross_user import views as cross_user
from builder.persona import views as persona
from builder.view import Row

VIEWS = {
    view.name: view for view in (*persona.VIEWS, *cross_user.VIEWS, reference.VIEW, *audit.VIEWS)
}


class SkillLeak(datasets.GeneratorBasedBuilder):
    BUILDER_CONFIGS = [datasets.BuilderConfig(name=name) for name in VIEWS]  # noqa: RUF012
    DEFAULT_CONFIG_NAME = "prompts"

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(features=VIEWS[self.config.name].features, license="CC BY 4.0")

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        splits = VIEWS[self.config.name].splits
        return [datasets.SplitGenerator(name=name, gen_kwargs={"split": name}) for name in splits]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, Row]]:
        yield from enumerate(VIEWS[self.config.name].rows(split))
