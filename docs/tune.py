"""Tunes a checkpoint on the Lab's training data: python tune.py CHECKPOINT DATA.jsonl FOLDER

CHECKPOINT is the original one in every round. docs/self-training.md has the whole loop.
"""

import sys

import torch
from datasets import load_dataset
from trl import SFTConfig, SFTTrainer

type Chat = list[dict[str, str]]


def split(row: dict[str, Chat]) -> dict[str, Chat]:
    """So that the loss is on the reply alone, whatever the model's chat template."""
    return {"prompt": row["messages"][:-1], "completion": row["messages"][-1:]}


def main(checkpoint: str, data: str, folder: str) -> None:
    chats = load_dataset("json", data_files=data, split="train")
    has_gpu = torch.cuda.is_available()
    settings = SFTConfig(
        output_dir=folder,
        num_train_epochs=2,
        learning_rate=5e-5,
        per_device_train_batch_size=1,
        max_length=None,
        use_cpu=not has_gpu,
        bf16=has_gpu,
        gradient_checkpointing=has_gpu,
        model_init_kwargs={"dtype": "float32"},
        save_strategy="no",
        report_to="none",
    )
    pairs = chats.map(split, remove_columns="messages")
    trainer = SFTTrainer(model=checkpoint, args=settings, train_dataset=pairs)
    trainer.train()
    trainer.model.to(torch.bfloat16)
    trainer.save_model(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
