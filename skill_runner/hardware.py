"""Chooses a device and a precision, and describes the machine."""

import os
import platform
import sys


def best_device() -> str:
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def fastest_dtype(device: str) -> str:
    """bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    import torch

    if device.startswith("cuda"):
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return "bfloat16" if native else "float32"


def has_int8(device: str) -> bool:
    """Whether PyTorch's 8-bit kernels run there."""
    import torch

    return device == "cpu" and bool(torch.cpu.get_capabilities().get("avx2"))


def gpu_memory() -> int:
    """The first GPU's memory, in bytes."""
    import torch

    return int(torch.cuda.get_device_properties(0).total_memory)


def cuda_capability() -> tuple[int, int]:
    """The first GPU's compute capability. One that is not NVIDIA's has none."""
    import torch

    return torch.cuda.get_device_capability(0) if torch.version.cuda else (0, 0)


def release_memory() -> None:
    import gc

    import torch

    gc.collect()
    torch.cuda.empty_cache()


def describe() -> dict[str, object]:
    """Describe the machine, with its GPUs if a local model has been opened."""
    machine = {"system": platform.system(), "machine": platform.machine(), "cpus": os.cpu_count()}
    if not (torch := sys.modules.get("torch")):
        return {**machine}
    gpus = [torch.cuda.get_device_name(index) for index in range(torch.cuda.device_count())]
    return {**machine, "gpus": gpus, **({"cuda": torch.version.cuda} if gpus else {})}
