"""Fine-tune the teacher on EWT train: python -m scripts.teacher.fine_tune FOLDER"""

import random
import sys
from typing import Any

import torch
from tqdm import tqdm
from transformers import AutoModelForTokenClassification, get_linear_schedule_with_warmup

from scripts.standoff import TaggedSentence, written_sentences
from scripts.teacher.network import BASE_MODEL, HAS_BFLOAT16, Encoder, predict
from tagger import read_corpus

LAYERS = 8  # Of 12. The top ones add little to tagging, and the time buys more labelled text.
EPOCHS = 3
BATCH_PIECES = 512
LEARNING_RATE = 8e-5
HEAD_LEARNING_RATE = 1e-3  # The head starts from nothing.
REHEARSED = 1_000  # Sentences of EWT that go with the written ones, so that it is not forgotten.


def fit(network: Any, train: list[TaggedSentence], epochs: int, pace: float = 1.0) -> None:
    tag_ids = {tuple(name.split()): index for index, name in network.config.id2label.items()}
    # Frozen embeddings keep the words that EWT lacks in step with those that it has.
    network.roberta.embeddings.requires_grad_(False)
    encoder = Encoder([[word for word, _ in sentence] for sentence in train])
    batches = []
    for _ in range(epochs):
        epoch = list(encoder.batches(random.sample(range(len(train)), len(train)), BATCH_PIECES))
        batches += random.sample(epoch, len(epoch))
    optimizer = torch.optim.AdamW(
        [
            {"params": network.roberta.encoder.parameters(), "lr": pace * LEARNING_RATE},
            {"params": network.classifier.parameters(), "lr": pace * HEAD_LEARNING_RATE},
        ],
        fused=True,
    )
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 20, len(batches))
    network.train()
    for batch in tqdm(batches, mininterval=10):
        gold = torch.tensor([tag_ids[tag] for index in batch for _, tag in train[index]])
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            logits = encoder.word_logits(network, batch).float()
        loss = torch.nn.functional.cross_entropy(logits, gold, reduction="sum") / BATCH_PIECES
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()


def report(network: Any, dev: list[TaggedSentence]) -> None:
    guesses = predict(network, [[word for word, _ in sentence] for sentence in dev])
    pairs = [
        (network.config.id2label[guess].split(), tag)
        for row, sentence in zip(guesses, dev, strict=True)
        for guess, (_, tag) in zip(row, sentence, strict=True)
    ]
    for column, name in enumerate(["XPOS", "UPOS"]):
        right = sum(guess[column] == tag[column] for guess, tag in pairs)
        print(f"EWT dev {name} {right / len(pairs):.2%}", flush=True)


def teach_imperatives(network: Any, train: list[TaggedSentence]) -> None:
    """After EWT alone, it misses the verb in a fifth of orders like "Mop floors daily"."""
    before = [weights.detach().clone() for weights in network.parameters()]
    fit(network, written_sentences() + random.sample(train, REHEARSED), epochs=2, pace=0.25)
    # Going half of the way back keeps most of the lesson, and halves what it costs on EWT.
    for weights, old in zip(network.parameters(), before, strict=True):
        weights.data.lerp_(old, 0.5)


def main(folder: str) -> None:
    random.seed(0)
    torch.manual_seed(0)
    train = list(read_corpus("ewt:train", tagset="both"))
    tags = sorted({tag for sentence in train for _, tag in sentence})
    network = AutoModelForTokenClassification.from_pretrained(
        BASE_MODEL,
        num_hidden_layers=LAYERS,
        attention_probs_dropout_prob=0.0,
        id2label={index: " ".join(tag) for index, tag in enumerate(tags)},
    )
    fit(network, train, EPOCHS)
    teach_imperatives(network, train)
    network.save_pretrained(folder)
    report(network, list(read_corpus("ewt:dev", tagset="both")))


if __name__ == "__main__":
    main(sys.argv[1])
