"""The pretrained all-MiniLM-L6-v2, from the Hugging Face hub. It serves only as a peer."""

import numpy as np

REPOSITORY = "Xenova/all-MiniLM-L6-v2"  # The same weights in ONNX, which needs no PyTorch.
LONGEST, BATCH = 256, 64


def minilm():
    """A scorer of pairs: the cosine of the means of the tokens' vectors."""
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

    def scores(pairs):
        texts, vectors = sorted({text for pair in pairs for text in pair}, key=len), {}
        for start in range(0, len(texts), BATCH):
            some = texts[start : start + BATCH]
            vectors.update(zip(some, embedded(some), strict=True))
        return np.array([vectors[a] @ vectors[b] for a, b in pairs])

    return scores
