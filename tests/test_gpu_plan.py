"""How the GPU is divided, with stand-ins for it and for vLLM that refuse as the real ones do."""

import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace

import pytest

from skill_runner import hardware, load_model
from skill_runner.backbones import gpu_plan
from skill_runner.backbones.usage import metered
from skill_runner.cache import kept_apart

GIB = 2**30


@pytest.fixture
def gpu(monkeypatch):
    gpu = SimpleNamespace(total=24 * GIB, capability=(9, 0), running={}, starts=[])

    class LLM:
        def __init__(self, **arguments):
            gpu.running[self] = arguments["gpu_memory_utilization"]
            if sum(gpu.running.values()) > 1:
                raise ValueError("Free memory on device on startup is less than desired.")
            gpu.starts.append(arguments | os.environ)
            core = SimpleNamespace(shutdown=lambda: gpu.running.pop(self))
            self.llm_engine = SimpleNamespace(engine_core=core)

    vllm = ModuleType("vllm")
    vllm.__spec__, vllm.LLM = ModuleSpec("vllm", None), LLM
    monkeypatch.setitem(sys.modules, "vllm", vllm)
    monkeypatch.delenv("VLLM_BATCH_INVARIANT", raising=False)
    monkeypatch.setattr(hardware, "best_device", lambda: "cuda")
    monkeypatch.setattr(hardware, "gpu_memory", lambda: gpu.total)
    monkeypatch.setattr(hardware, "cuda_capability", lambda: gpu.capability)
    monkeypatch.setattr(hardware, "release_memory", lambda: None)
    monkeypatch.setattr(gpu_plan, "_held", type(gpu_plan._held)())
    return gpu


@pytest.fixture
def on_vllm(tiny_spec):
    return lambda **options: load_model(tiny_spec.replace("hf:", "vllm:"), **options).engine


class Judge:
    """It takes what it needs, as a model on transformers does."""

    def __init__(self, gib):
        self.gpu_bytes, self.loaded = lambda: gib * GIB, False
        gpu_plan.enrol(self)

    def load(self):
        gpu_plan.claim(self, grows=False)
        self.loaded = True

    def close(self):
        self.loaded = False
        gpu_plan.release(self)


def test_two_models_that_fit_together_each_start_once(gpu, on_vllm):
    with gpu_plan.side_by_side():
        agent, evolver = on_vllm(), on_vllm()
    assert all(each.llm for each in [agent, evolver] * 12)
    assert [each["gpu_memory_utilization"] for each in gpu.starts] == [0.45, 0.45]


def test_two_that_do_not_fit_take_turns_and_say_so_once(gpu, on_vllm, capsys):
    gpu.total = 7 * GIB
    with gpu_plan.side_by_side():
        agent, evolver = on_vllm(), on_vllm()
    assert all(each.llm for each in [agent, evolver] * 2)
    assert len(gpu.starts) == 4 and list(gpu.running.values()) == [0.71]
    assert capsys.readouterr().err.count("take turns") == 1


def test_vllm_leaves_room_for_a_judge_that_loads_later(gpu, on_vllm):
    with gpu_plan.side_by_side():
        agent, judge = on_vllm(), Judge(10)
    assert agent.llm
    judge.load()
    [share] = gpu.running.values()
    assert 3 * GIB < share * gpu.total < (24 - 10 - 2) * GIB


def test_each_stage_has_the_whole_gpu(gpu, on_vllm):
    agent, judge = on_vllm(), Judge(10)
    judge.load()
    assert agent.llm and list(gpu.running.values()) == [0.9] and not judge.loaded
    judge.load()
    assert not gpu.running


def test_a_share_that_the_user_gave_stands(gpu, on_vllm):
    with gpu_plan.side_by_side():
        agent, evolver = on_vllm(engine_args={"gpu_memory_utilization": 0.7}), on_vllm()
    assert evolver.llm and agent.llm
    assert list(gpu.running.values()) == [0.16, 0.7]


@pytest.mark.parametrize(
    ("capability", "engine_args", "invariant"),
    [((9, 0), {}, "1"), ((7, 5), {}, "0"), ((9, 0), {"quantization": "fp8"}, "0")],
)
def test_vllm_is_spawned_and_what_repeats_it_is_recorded(
    gpu, on_vllm, capability, engine_args, invariant
):
    gpu.capability = capability
    with metered() as accounts:
        assert on_vllm(engine_args=engine_args).llm
    [started], recorded = gpu.starts, accounts[0].settings
    assert recorded.items() <= started.items() and "VLLM_BATCH_INVARIANT" not in os.environ
    assert recorded["VLLM_WORKER_MULTIPROC_METHOD"] == "spawn"
    assert (recorded["VLLM_BATCH_INVARIANT"], recorded["tensor_parallel_size"]) == (invariant, 1)


def test_work_that_is_kept_apart_shares_no_cached_prefix(gpu, on_vllm, monkeypatch):
    monkeypatch.setitem(
        sys.modules, "vllm.v1.engine.exceptions", SimpleNamespace(EngineDeadError=OSError)
    )
    sys.modules["vllm"].SamplingParams = dict
    engine, sent = on_vllm(), []
    engine.llm.generate = lambda inputs, *_, **__: sent.extend(inputs) or []
    for owner in ("", "ann", "bo", "ann"):
        with kept_apart(owner):
            engine._run([(1, 2)], [{}])
    shared, ann, bo, again = (each.get("cache_salt") for each in sent)
    assert shared is None and ann == again != bo
