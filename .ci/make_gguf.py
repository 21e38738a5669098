"""Convert a SmolLM2 model from the Hugging Face Hub into the GGUF file that llama.cpp serves.

    python .ci/make_gguf.py HuggingFaceTB/SmolLM2-135M-Instruct smollm2.gguf

The weights stay in bfloat16; `llama-quantize IN OUT Q4_0` makes a smaller, faster file.
"""

import argparse
import json
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import hf_hub_download

FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def add_architecture(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_BF16)


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    control = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)  # merges, special tokens and the chat template


def interleave(weight: np.ndarray, heads: int) -> np.ndarray:
    """Transformers rotates the two halves of each head; llama.cpp rotates neighbouring rows."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def add_weights(writer: gguf.GGUFWriter, folder: Path, config: dict) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for source, tensor in sorted(safetensors.deserialize((folder / "model.safetensors").read_bytes())):
        if tensor["dtype"] != "BF16":
            raise SystemExit(f"{source} is {tensor['dtype']}; this script converts bfloat16 weights only.")
        name = names.get_name(source, try_suffixes=[".weight"])
        bits = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
        if heads := rotated.get(source.split(".")[-2]):
            bits = interleave(bits, heads)
        if bits.ndim == 1:  # norms must be float32, of which bfloat16 is the upper half
            writer.add_tensor(name, (bits.astype(np.uint32) << 16).view(np.float32))
        else:
            writer.add_tensor(name, bits, raw_dtype=gguf.GGMLQuantizationType.BF16)


def convert(model: str, out: Path) -> None:
    (folder,) = {Path(hf_hub_download(model, name)).parent for name in FILES}
    config = json.loads((folder / "config.json").read_bytes())
    out.parent.mkdir(parents=True, exist_ok=True)
    draft = out.with_suffix(".part")
    writer = gguf.GGUFWriter(draft, "llama")
    add_architecture(writer, config)
    add_tokenizer(writer, folder)
    add_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    draft.replace(out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("out", type=Path)
    convert(**vars(parser.parse_args()))
