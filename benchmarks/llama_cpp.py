"""llama.cpp as the default judge's peer: the same layers in Q8_0, reading the same tokens."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

import gguf
import numpy as np
import xllamacpp
from safetensors import safe_open

_EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0


def write_gguf(checkpoint: Path, layers: int, path: Path) -> None:
    """Convert a Granite checkpoint's first layers, as llama.cpp's own converter would."""
    config = json.loads((checkpoint / "config.json").read_bytes())
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(draft := path.with_suffix(".part"), "granite")
    _add_architecture(writer, config, layers)
    _add_vocabulary(writer, json.loads((checkpoint / "tokenizer.json").read_bytes()))
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GRANITE, layers)
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    for shard in sorted(checkpoint.glob("*.safetensors")):
        with safe_open(shard, "pt") as tensors:
            for key in tensors.keys():  # noqa: SIM118 (it is no dict)
                if not (name := names.get_name(key, try_suffixes=[".weight"])):
                    continue  # a layer above those that the judge reads
                weight = tensors.get_tensor(key).float().numpy()
                if count := heads.get(name.split(".")[-2]):
                    weight = _interleaved(weight, count)
                if weight.ndim == 1:
                    writer.add_tensor(name, weight)
                else:
                    levels = gguf.quantize(weight, _EIGHT_BITS)
                    writer.add_tensor(name, levels, raw_dtype=_EIGHT_BITS)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    draft.rename(path)


def _add_architecture(writer: gguf.GGUFWriter, config: dict, layers: int) -> None:
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_attention_scale(config["attention_multiplier"])
    writer.add_embedding_scale(config["embedding_multiplier"])
    writer.add_residual_scale(config["residual_multiplier"])
    writer.add_logit_scale(config["logits_scaling"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def _add_vocabulary(writer: gguf.GGUFWriter, tokenizer: dict) -> None:
    model = tokenizer["model"]
    ids = model["vocab"] | {each["content"]: each["id"] for each in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("refact")
    writer.add_token_list(sorted(ids, key=ids.get))
    writer.add_token_merges([" ".join(pair) for pair in model["merges"]])


def _interleaved(weight: np.ndarray, heads: int) -> np.ndarray:
    """Rotary embeddings pair neighbouring channels in llama.cpp, and halves in transformers."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def open_server(path: Path, threads: int, context: int, flash: bool) -> xllamacpp.Server:
    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.hostnames, params.port = ["127.0.0.1"], 0
    params.n_ctx, params.n_parallel, params.verbosity = context, 1, 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    params.flash_attn_type = int(flash)
    return xllamacpp.Server(params)


def read(
    path: Path, prompts: Sequence[tuple[int, ...]], threads: int, flash: bool
) -> tuple[float, int]:
    """Seconds after loading, and how many tokens its prompt cache left it to read."""
    server = open_server(path, threads, max(map(len, prompts)) + 8, flash)
    request = {"max_tokens": 1, "temperature": 0, "cache_prompt": True}
    start = time.perf_counter()
    # In this order, each prompt shares as much as it can with the one before.
    replies = [
        server.handle_completions({"prompt": [*each], **request}) for each in sorted(prompts)
    ]
    return time.perf_counter() - start, sum(reply["timings"]["prompt_n"] for reply in replies)
