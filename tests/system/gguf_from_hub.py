"""Turns a SmolLM2 model on the Hugging Face hub into a Q8_0 GGUF file for llama-server."""

import argparse
import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors import deserialize

Json = dict[str, Any]
Matrix = NDArray[np.float32]

# Each GGUF writer method, and the key in config.json that gives its value.
SETTINGS = {
    gguf.GGUFWriter.add_block_count: "num_hidden_layers",
    gguf.GGUFWriter.add_bos_token_id: "bos_token_id",
    gguf.GGUFWriter.add_context_length: "max_position_embeddings",
    gguf.GGUFWriter.add_embedding_length: "hidden_size",
    gguf.GGUFWriter.add_eos_token_id: "eos_token_id",
    gguf.GGUFWriter.add_feed_forward_length: "intermediate_size",
    gguf.GGUFWriter.add_head_count: "num_attention_heads",
    gguf.GGUFWriter.add_head_count_kv: "num_key_value_heads",
    gguf.GGUFWriter.add_layer_norm_rms_eps: "rms_norm_eps",
    gguf.GGUFWriter.add_rope_freq_base: "rope_theta",
}


def describe_tokeniser(out: gguf.GGUFWriter, tokeniser: Json, template: str) -> None:
    """Adds the byte-pair vocabulary and the chat template."""
    ids: dict[str, int] = tokeniser["model"]["vocab"]
    tokens, kinds = [""] * len(ids), [gguf.TokenType.NORMAL] * len(ids)
    for token, index in ids.items():
        tokens[index] = token
    for added in tokeniser["added_tokens"]:
        if added["special"]:
            kinds[added["id"]] = gguf.TokenType.CONTROL
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types(kinds)
    out.add_token_merges(tokeniser["model"]["merges"])
    out.add_add_bos_token(False)
    out.add_chat_template(template)


def widen(tensor: Json) -> Matrix:
    """NumPy has no bfloat16, but it is just the upper half of a float32."""
    if tensor["dtype"] != "BF16":
        raise SystemExit(f"expected BF16 weights, not {tensor['dtype']}")
    halves = np.frombuffer(tensor["data"], dtype="<u2")
    return (halves.astype(np.uint32) << 16).view(np.float32).reshape(tensor["shape"])


def pair_rotated_rows(weights: Matrix, head_size: int) -> Matrix:
    """llama.cpp rotates a row with its neighbour; the hub, with the one half a head away."""
    head, offset = np.divmod(np.arange(len(weights)), head_size)
    return weights[head * head_size + offset // 2 + offset % 2 * (head_size // 2)]


def add_weights(out: gguf.GGUFWriter, file: Path, config: Json) -> None:
    """Adds every tensor. Matrices are quantised, and the small norm vectors stay exact."""
    head_size = config["hidden_size"] // config["num_attention_heads"]
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for source, tensor in sorted(deserialize(file.read_bytes())):
        layer, weights = names[source.removesuffix(".weight")], widen(tensor)
        if layer.endswith((".attn_q", ".attn_k")):
            weights = pair_rotated_rows(weights, head_size)
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim > 1 else "F32"]
        out.add_tensor(f"{layer}.weight", gguf.quantize(weights, kind), raw_dtype=kind)


def convert(repository: str, revision: str, target: Path) -> None:
    """Writes `target`, which appears only when it is whole."""

    def fetch(name: str) -> Path:
        return Path(hf_hub_download(repository, name, revision=revision))

    def fetch_json(name: str) -> Json:
        return json.loads(fetch(name).read_bytes())

    config, draft = fetch_json("config.json"), target.with_suffix(".partial")
    out = gguf.GGUFWriter(draft, arch="llama")
    out.add_name(target.stem)
    out.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    for add, key in SETTINGS.items():
        add(out, config[key])
    template = fetch_json("tokenizer_config.json")["chat_template"]
    describe_tokeniser(out, fetch_json("tokenizer.json"), template)
    add_weights(out, fetch("model.safetensors"), config)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
    draft.replace(target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", help="such as HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("revision", help="the commit to fetch")
    parser.add_argument("target", type=Path, help="the file to write")
    convert(**vars(parser.parse_args()))
