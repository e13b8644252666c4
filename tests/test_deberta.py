import pytest
import torch
from transformers import DebertaV2Config, DebertaV2Model

from skill_runner.scoring.deberta import skip_unused_distances


@pytest.mark.parametrize("buckets", [-1, 16])
@torch.inference_mode()
def test_skipping_distances_changes_no_result(buckets):
    torch.manual_seed(0)
    config = DebertaV2Config(
        vocab_size=50,
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=64,
        relative_attention=True,
        position_buckets=buckets,
        pos_att_type=["p2c", "c2p"],
        initializer_range=0.5,
    )
    model = DebertaV2Model(config).eval()
    texts = [torch.randint(50, (2, length)) for length in (64, 1, 9, 30, 5)]
    plain = [model(text).last_hidden_state for text in texts]
    skip_unused_distances(model)
    for text, expected in zip(texts, plain, strict=True):
        torch.testing.assert_close(model(text).last_hidden_state, expected)
    assert model.encoder.layer[0].attention.self.pos_ebd_size == 5
