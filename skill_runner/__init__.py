"""Measures what an agent Skill gives away about the people whose chats it was made from."""

from skill_runner.backbones import AwaitingReplies, Backbone, Completion, load_model
from skill_runner.errors import SkillLeakError
from skill_runner.resources import dataset_path, metric_path

__all__ = [
    "AwaitingReplies",
    "Backbone",
    "Completion",
    "SkillLeakError",
    "dataset_path",
    "load_model",
    "metric_path",
]
