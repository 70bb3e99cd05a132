"""The pretrained all-MiniLM-L6-v2, from the Hugging Face hub. It serves only as a peer."""

import numpy as np

REPOSITORY = "Xenova/all-MiniLM-L6-v2"  # The same weights in ONNX, which needs no PyTorch.
LONGEST, BATCH = 256, 64


def embedder():
    """From texts to the means of their tokens' vectors, with length 1."""
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
    tokenizer.enable_truncation(LONGEST)
    tokenizer.enable_padding()
    session = InferenceSession(hf_hub_download(REPOSITORY, "onnx/model.onnx"))

    def embedded(texts):
        encoded = tokenizer.encode_batch(texts)
        ids, mask = (
            np.array([getattr(e, name) for e in encoded]) for name in ("ids", "attention_mask")
        )
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        sums = (session.run(None, inputs)[0] * mask[..., None]).sum(axis=1)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    def all_embedded(texts):
        distinct, vectors = sorted({*map(str, texts)}, key=len), {}
        for start in range(0, len(distinct), BATCH):
            some = distinct[start : start + BATCH]
            vectors.update(zip(some, embedded(some), strict=True))
        return np.array([vectors[text] for text in texts])

    return all_embedded


def minilm():
    """A scorer of pairs, by the cosine."""
    embedded = embedder()

    def scores(pairs):
        vectors = embedded([text for pair in pairs for text in pair])
        return np.vecdot(vectors[::2], vectors[1::2])

    return scores
