"""Trains words' vectors so that the two sides of a pair are closer than those of different pairs.

A text is the sum of its words' vectors, so a vector's length, the word's weight, is learnt too.
The loss is InfoNCE in both directions, with the rest of a batch as negatives. The optimizer is
Adagrad, with one accumulator for each word.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ssa_core.store.manifest import Training
from ssa_core.store.rows import count_of, end_to_end, sliced, taken
from ssa_core.store.word_vectors import unit_rows

from ..corpus.arrays import Floats
from .pairs import Pairs

BATCH = 1024
SCALE = 14  # of the cosines. A higher one learns finer distinctions, and forgets broad topics.
RATE, LAST_RATE = 0.7, 0.07
FIRST_SQUARES = 0.01  # in each accumulator
CHECKED_EVERY, CHECKED_BATCHES = 50, 4
PATIENCE = 3  # checks with no gain
LEAST_HELD_OUT = 256  # pairs. Fewer cannot show that training helps.
# The counted vectors have seen the held-out articles, and on a small wiki they know them by heart.
# So training has helped unless it raises their loss by more than this share.
HANDICAP = 0.01


class Trained(NamedTuple):
    """The vectors, words × axes, and how much each was moved: the sum of its squared gradients."""

    vectors: Floats
    squares: Floats
    report: Training


def train(counted: Floats, pairs: Pairs, most_steps: int) -> Trained:
    """Stops when the held-out loss no longer falls, and gives the vectors that had the lowest.

    The counted ones stay if they find more pairs, or win by over `HANDICAP`. No pair is used twice.
    """
    is_whole = (pairs.firsts.sizes() > 0) & (pairs.seconds.sizes() > 0)
    order = np.unique(pairs.keys, return_index=True)[1]
    order = order[is_whole[order]]
    held_out = taken(pairs, order[pairs.held_out[order]][: CHECKED_BATCHES * BATCH])
    order = order[~pairs.held_out[order]]
    squares = np.full(len(counted), FIRST_SQUARES, np.float32)
    untrained = Trained(counted, squares * 0, Training(len(order), 0, 0, 0))
    steps = min(most_steps, len(order) // BATCH)
    if count_of(held_out) < LEAST_HELD_OUT or not (steps and counted.size):
        return untrained

    first_loss, first_accuracy = _checked(counted, held_out)
    best, least_loss, vectors = untrained, (1 + HANDICAP) * first_loss, counted.copy()
    for step in range(1, steps + 1):
        batch = taken(pairs, order[(step - 1) * BATCH : step * BATCH])
        _descend(vectors, squares, batch, float(np.interp(step, [1, steps], [RATE, LAST_RATE])))
        if step % CHECKED_EVERY == 0 or step == steps:
            loss, accuracy = _checked(vectors, held_out)
            if loss < least_loss and accuracy >= first_accuracy:
                report = Training(len(order), step, round(first_accuracy, 3), round(accuracy, 3))
                best, least_loss = Trained(vectors.copy(), squares - FIRST_SQUARES, report), loss
            elif step - best.report.steps >= PATIENCE * CHECKED_EVERY:
                break
    return best


def gradient(sums: Floats) -> Floats:
    """Of the mean loss, for texts × axes: the pairs' first sides, and then their second."""
    lengths = np.sqrt(np.vecdot(sums, sums))[:, None]
    lengths[lengths == 0] = np.inf
    units = sums / lengths
    firsts, seconds = np.split(units, 2)
    odds = _odds(firsts, seconds)
    errors = odds * (1 / odds.sum(axis=1, keepdims=True) + 1 / odds.sum(axis=0))
    errors[np.diag_indices(len(errors))] -= 2
    gradients: Floats = np.vstack([errors @ seconds, errors.T @ firsts])
    # A cosine does not change along its vector.
    gradients -= units * np.vecdot(gradients, units)[:, None]
    gradients *= SCALE / len(sums) / lengths
    return gradients


def _odds(firsts: Floats, seconds: Floats) -> Floats:
    logits: Floats = (SCALE * firsts) @ seconds.T
    return np.exp(logits, out=logits)


def _descend(vectors: Floats, squares: Floats, batch: Pairs, rate: float) -> None:
    texts = end_to_end([batch.firsts, batch.seconds])
    is_used = np.bincount(texts.columns, minlength=len(vectors)) > 0
    (used,), columns = is_used.nonzero(), (is_used.cumsum(dtype=np.int32) - 1)[texts.columns]
    bags = csr_array((texts.weights.astype(np.float32), columns, texts.ends.astype(np.int32)))
    rows = vectors[used]
    change = bags.T.tocsr() @ gradient(bags @ rows)
    squares[used] += np.vecdot(change, change)
    change *= (rate / np.sqrt(squares[used]))[:, None]
    rows -= change
    vectors[used] = rows


def _checked(vectors: Floats, pairs: Pairs) -> tuple[float, float]:
    """The loss of the first sides, and the share of them that are closest to their own second."""
    losses, hits = [], []
    for start in range(0, count_of(pairs), BATCH):
        batch = sliced(pairs, start, min(start + BATCH, count_of(pairs)))
        odds = _odds(*(unit_rows(side.times(vectors)) for side in (batch.firsts, batch.seconds)))
        losses.append(np.log(odds.sum(axis=1) / odds.diagonal()))
        hits.append(odds.argmax(axis=1) == np.arange(len(odds)))
    return float(np.concatenate(losses).mean()), float(np.concatenate(hits).mean())
