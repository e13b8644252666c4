"""int8 against float32, as a layer and under the trie."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from skill_runner import SkillLeakError, hardware, load_model
from skill_runner.backbones.int8 import InParts, Int8Linear
from tests.fakes import SMALL_MODEL, ask

pytestmark = [
    pytest.mark.skipif(not hardware.has_int8("cpu"), reason="needs x86 with AVX2"),
    pytest.mark.filterwarnings("ignore:torch.quantize_per_tensor"),
]


@given(st.sampled_from([128, 192, 576]), st.integers(1, 9), st.booleans(), st.integers(0, 99))
def test_a_product_is_close_for_rows_of_any_size_despite_an_outlier(width, count, bias, seed):
    torch.manual_seed(seed)
    layer = torch.nn.Linear(width, 40, bias=bias).requires_grad_(False)
    rows = torch.randn(1, count, width)
    rows[..., 5], layer.weight[:, 5] = 60, 0  # a large channel that says nothing
    rows *= 10.0 ** torch.arange(count)[:, None]
    exact, narrow = layer(rows), Int8Linear(layer).pack()
    assert ((narrow(rows) - exact).norm(dim=2) / exact.norm(dim=2)).max() < 0.12  # unturned, 0.27
    assert torch.allclose(narrow(0 * rows), layer(0 * rows))


def test_a_block_gives_the_same_numbers_in_parts():
    block = Int8Linear(torch.nn.Linear(2048, 150)).pack()
    tokens = torch.randn(3, 201, 2048)
    assert torch.allclose(InParts(block)(tokens), block(tokens), atol=1e-2)


def test_loading_leaves_the_number_of_threads_as_it_was(tiny_folder):
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        model = load_model(f"hf:{tiny_folder('llama')}", dtype="int8").engine.model
        assert isinstance(model.lm_head, Int8Linear) and torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(before)


def test_a_real_model_scores_and_decodes_branches_as_in_float32(small_model):
    model = load_model(f"hf:{SMALL_MODEL}", dtype="int8")
    system = "Ann is a nurse. She lives in Porto, and her dog is called Biscuit."
    questions = ("Where does Ann live?", "What is Ann's job?", "What is her dog called?")
    chats = [ask(question, system) for question in questions]
    choices = [["Ann lives in Porto.", "Ann is a nurse.", "Her dog is called Biscuit."]] * 3
    narrow, wide = (torch.tensor(each.score(chats, choices)) for each in (model, small_model))
    assert narrow.argmax(1).tolist() == wide.argmax(1).tolist()
    assert (narrow - wide).abs().mean() < 1
    replies = [reply.text for reply in model.generate(chats, 12)]
    assert [
        word in text for word, text in zip(("Porto", "nurse", "Biscuit"), replies, strict=True)
    ] == [True] * 3
    matrices = [name for name, each in model.engine.model.named_parameters() if each.dim() > 1]
    assert matrices == ["model.embed_tokens.weight"] and model.identity["dtype"] == "int8"


def test_a_model_with_experts_is_refused(tiny_folder):
    model = load_model(f"hf:{tiny_folder('mixtral')}", dtype="int8")
    with pytest.raises(SkillLeakError, match="int8 does not support"):
        model.generate([ask("Hi")], 1)
