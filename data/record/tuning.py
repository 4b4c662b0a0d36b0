"""Fine-tune flan-t5-small's decoder and answer greedily.

The encoder stays as it was published, so each prompt is encoded once for all training runs.
"""

import copy
import random
from functools import cache
from typing import Any, NamedTuple

import filings
import models
import torch
from systems import PLAIN, T5_SMALL
from torch.nn.utils.rnn import pad_sequence
from transformers.modeling_outputs import BaseModelOutput

TRAINING_BATCH = 10
ANSWERING_BATCH = 25
PRACTICE_SEED = 2
PRACTICE_PASSAGES = 60


class Recipe(NamedTuple):
    learning_rate: float
    epochs: int


class Example(NamedTuple):
    prompt: str
    expected: str


def practice_examples() -> list[Example]:
    """300 questions from the same generator as ours, on passages that are not ours."""
    passages, questions = filings.generate(PRACTICE_SEED, PRACTICE_PASSAGES)
    texts = {row["passage"]: row["text"] for row in passages if row["version"] == "original"}
    return [
        Example(PLAIN.format(text=texts[row["passage"]], question=row["question"]), row["expected"])
        for row in questions
    ]


@cache
@torch.no_grad()
def encode(prompt: str) -> torch.Tensor:
    tokenizer, network = models.load(T5_SMALL)
    return network.encoder(**tokenizer(prompt, return_tensors="pt")).last_hidden_state[0]


def encoded_batch(prompts: list[str]) -> dict[str, Any]:
    states = [encode(prompt) for prompt in prompts]
    masks = [torch.ones(len(state), dtype=torch.long) for state in states]
    return {
        "encoder_outputs": (pad_sequence(states, batch_first=True),),
        "attention_mask": pad_sequence(masks, batch_first=True),
    }


def train(examples: list[Example], recipe: Recipe, seed: int) -> Any:
    """A tuned copy of the model. The seed sets the order of the examples and the dropout."""
    tokenizer, published = models.load(T5_SMALL)
    network = copy.deepcopy(published).train().requires_grad_(False)
    tuned = network.decoder.block.requires_grad_(True)
    optimiser = torch.optim.AdamW(tuned.parameters(), lr=recipe.learning_rate, fused=True)
    rng = random.Random(seed)
    torch.manual_seed(seed)
    for _ in range(recipe.epochs):
        shuffled = rng.sample(examples, len(examples))
        for start in range(0, len(shuffled), TRAINING_BATCH):
            prompts, expected = zip(*shuffled[start : start + TRAINING_BATCH], strict=True)
            labels = tokenizer(list(expected), padding=True, return_tensors="pt").input_ids
            labels[labels == tokenizer.pad_token_id] = -100  # the loss skips this label
            with torch.autocast("cpu", dtype=torch.bfloat16):
                loss = network(**encoded_batch(list(prompts)), labels=labels).loss
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
    return network.eval()


@torch.no_grad()
def answer(network: Any, prompts: list[str]) -> list[str]:
    """The likeliest token at every step, so a checkpoint always gives the same answers."""
    tokenizer, _ = models.load(T5_SMALL)
    answers = []
    for start in range(0, len(prompts), ANSWERING_BATCH):
        batch = encoded_batch(prompts[start : start + ANSWERING_BATCH])
        batch["encoder_outputs"] = BaseModelOutput(*batch["encoder_outputs"])
        tokens = network.generate(**batch, do_sample=False, max_new_tokens=models.T5_TOKENS)
        answers += tokenizer.batch_decode(tokens, skip_special_tokens=True)
    return [" ".join(text.split()) for text in answers]
