"""Give a model a row for each new token: `python resize_embeddings.py BASE_MODEL OUTPUT`.

Each new row starts as the mean of the rows of the tokens that it replaces. Train the model afterwards.
"""

import json
import sys
from pathlib import Path


def resize(base_model: str, tokenizer_folder: Path, output: str) -> None:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = AutoModelForCausalLM.from_pretrained(base_model)
    tokenizer = AutoTokenizer.from_pretrained(tokenizer_folder)
    old_ids = json.loads((tokenizer_folder / "new_tokens.json").read_text())["old_ids"]
    rows = max(len(tokenizer), model.get_input_embeddings().num_embeddings)
    model.resize_token_embeddings(rows, mean_resizing=False)
    with torch.no_grad():
        for layer in (model.get_input_embeddings(), model.get_output_embeddings()):
            for new, old in old_ids.items():
                layer.weight[int(new)] = layer.weight[old].mean(dim=0)
    model.save_pretrained(output)
    tokenizer.save_pretrained(output)


if __name__ == "__main__":
    resize(sys.argv[1], Path(__file__).parent, sys.argv[2])
