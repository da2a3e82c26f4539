"""Real but tiny classifiers, made on the spot."""

import io

import torch
import transformers

REVIEWS = {"很好吃": 1, "真好": 1, "好吃": 1, "菜很好": 1, "很难吃": 0, "真差": 0, "难吃": 0, "菜很差": 0}
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set("".join(REVIEWS)))]


def small_bert(**settings):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(PIECES), max_position_embeddings=24, **sizes, **settings)
    config.architectures = ["BertForSequenceClassification"]
    return transformers.BertForSequenceClassification(config)


def files_of(model, *, without=None):
    """Laid out as the Dianping model's repository is: a bare vocabulary, and weights in a .bin."""
    weights = io.BytesIO()
    torch.save({k: v for k, v in model.state_dict().items() if not without or without not in k}, weights)
    return {
        "config.json": model.config.to_json_string().encode(),
        "vocab.txt": "\n".join(PIECES).encode(),
        "pytorch_model.bin": weights.getvalue(),
    }


def chinese_classifier():
    model = small_bert(id2label={0: "差评", 1: "好评"})
    ids = torch.tensor([[2, *map(PIECES.index, text), 3, 0][:5] for text in REVIEWS])
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _step in range(80):
        optimizer.zero_grad()
        model(ids, attention_mask=ids != 0, labels=torch.tensor(list(REVIEWS.values()))).loss.backward()
        optimizer.step()
    return model.eval()
