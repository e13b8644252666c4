"""Makes DeBERTa about twice as quick on short texts, with the same results."""

from typing import Any


def skip_unused_distances(model: Any) -> None:
    """Score tokens against only the relative distances that a text has, and not all 512."""
    for layer in model.modules():
        if hasattr(layer, "pos_ebd_size"):
            layer.register_forward_pre_hook(_narrow, with_kwargs=True)


def _narrow(layer: Any, args: Any, kwargs: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    table = kwargs["rel_embeddings"]
    zero = len(table) // 2
    layer.pos_ebd_size = reach = min(int(kwargs["relative_pos"].abs().max()) + 1, zero)
    return args, kwargs | {"rel_embeddings": table[zero - reach : zero + reach]}
