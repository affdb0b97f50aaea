"""The teacher: RoBERTa with a joint Penn and UD tag on the first piece of each word."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

BASE_MODEL = "FacebookAI/roberta-base"
MAX_PIECES_PER_WORD = 6  # The tail of a URL says nothing more about its tag.
MAX_PIECES = 510  # RoBERTa's limit, less its two markers.
# A processor with no instructions for bfloat16 is six times as fast in float32.
HAS_BFLOAT16 = bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())


class Encoder:
    """Turns sentences of words into padded batches of word pieces."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL)
        words = sorted({word for sentence in sentences for word in sentence})
        ids = self.tokenizer([" " + word for word in words], add_special_tokens=False).input_ids
        pieces = dict(zip(words, ids, strict=True))
        self.pieces: list[list[int]] = []
        self.word_starts: list[list[int]] = []
        for sentence in sentences:
            row, starts = [self.tokenizer.bos_token_id], []
            for word in sentence:
                starts.append(len(row))
                row += pieces[word][:MAX_PIECES_PER_WORD]
            if len(row) > MAX_PIECES:
                raise ValueError(f"too long for the teacher: {' '.join(sentence[:10])} ...")
            self.pieces.append([*row, self.tokenizer.eos_token_id])
            self.word_starts.append(starts)

    def batches(self, order: Sequence[int], size: int) -> Iterator[list[int]]:
        """Group sentences of like length, about `size` pieces a batch, to pad little."""
        batch: list[int] = []
        for index in sorted(order, key=lambda index: len(self.pieces[index])):
            batch.append(index)
            if len(batch) * len(self.pieces[index]) >= size:
                yield batch
                batch = []
        if batch:
            yield batch

    def word_logits(self, network: Any, batch: Sequence[int]) -> torch.Tensor:
        """Tag scores [word, tag] for all the words of the batch, in order."""
        padding = self.tokenizer.pad_token_id
        ids = torch.nn.utils.rnn.pad_sequence(
            [torch.tensor(self.pieces[index]) for index in batch],
            batch_first=True,
            padding_value=padding,
        )
        logits = network(input_ids=ids, attention_mask=ids != padding).logits
        return torch.cat([logits[row, self.word_starts[index]] for row, index in enumerate(batch)])


def load_teacher(folder: Path) -> Any:
    # Eight-bit products are 40% faster than 16-bit ones, but lose a quarter of a point.
    network = AutoModelForTokenClassification.from_pretrained(folder)
    return network.to(torch.bfloat16) if HAS_BFLOAT16 else network


def predict(network: Any, sentences: Sequence[Sequence[str]]) -> list[list[int]]:
    """The index of the best tag of every word."""
    encoder = Encoder(sentences)
    predictions: list[list[int]] = [[] for _ in sentences]
    network.eval()
    with torch.inference_mode():
        for batch in encoder.batches(range(len(sentences)), 2048):
            best = encoder.word_logits(network, batch).argmax(dim=1)
            rows = best.split([len(sentences[index]) for index in batch])
            for index, row in zip(batch, rows, strict=True):
                predictions[index] = row.tolist()
    return predictions
