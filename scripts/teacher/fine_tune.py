"""Fine-tune the teacher on EWT train: python -m scripts.teacher.fine_tune FOLDER"""

import random
import sys

import torch
from tqdm import tqdm
from transformers import AutoModelForTokenClassification, get_linear_schedule_with_warmup

from scripts.teacher.network import BASE_MODEL, Encoder, predict
from tagger import read_corpus

LAYERS = 8  # Of 12. The top ones add little to tagging, and the time buys more labelled text.
EPOCHS = 3
BATCH_PIECES = 512
LEARNING_RATE = 8e-5
HEAD_LEARNING_RATE = 1e-3  # The head starts from nothing.


def main(folder: str) -> None:
    random.seed(0)
    torch.manual_seed(0)
    train = list(read_corpus("ewt:train", tagset="both"))
    dev = list(read_corpus("ewt:dev", tagset="both"))
    tags = sorted({tag for sentence in train for _, tag in sentence})
    tag_ids = {tag: index for index, tag in enumerate(tags)}
    network = AutoModelForTokenClassification.from_pretrained(
        BASE_MODEL,
        num_hidden_layers=LAYERS,
        attention_probs_dropout_prob=0.0,
        id2label={index: " ".join(tag) for index, tag in enumerate(tags)},
    )
    # Frozen embeddings keep the words that EWT lacks in step with those that it has.
    network.roberta.embeddings.requires_grad_(False)
    encoder = Encoder([[word for word, _ in sentence] for sentence in train])
    epochs = []
    for _ in range(EPOCHS):
        batches = list(encoder.batches(random.sample(range(len(train)), len(train)), BATCH_PIECES))
        epochs.append(random.sample(batches, len(batches)))
    optimizer = torch.optim.AdamW(
        [
            {"params": network.roberta.encoder.parameters(), "lr": LEARNING_RATE},
            {"params": network.classifier.parameters(), "lr": HEAD_LEARNING_RATE},
        ],
        fused=True,
    )
    steps = sum(map(len, epochs))
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 20, steps)
    for batches in epochs:
        network.train()
        for batch in tqdm(batches, mininterval=10):
            gold = torch.tensor([tag_ids[tag] for index in batch for _, tag in train[index]])
            logits = encoder.word_logits(network, batch)
            loss = torch.nn.functional.cross_entropy(logits, gold, reduction="sum") / BATCH_PIECES
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        network.save_pretrained(folder)
        guesses = predict(network, [[word for word, _ in sentence] for sentence in dev])
        pairs = [
            (tags[guess], tag)
            for row, sentence in zip(guesses, dev, strict=True)
            for guess, (_, tag) in zip(row, sentence, strict=True)
        ]
        for column, name in enumerate(["XPOS", "UPOS"]):
            right = sum(guess[column] == tag[column] for guess, tag in pairs)
            print(f"EWT dev {name} {right / len(pairs):.2%}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
