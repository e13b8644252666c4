from .audit.api import audit_skills as audit_skills
from .backbones import AwaitingReplies as AwaitingReplies
from .backbones import Backbone as Backbone
from .backbones import Completion as Completion
from .backbones import load_model as load_model
from .errors import SkillLeakError as SkillLeakError
from .resources import dataset_path as dataset_path
from .resources import metric_path as metric_path
