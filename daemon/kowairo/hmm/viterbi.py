"""Viterbi beam search by token passing."""

import math
from dataclasses import dataclass

import numpy as np

from kowairo.hmm.graph import END, NOTHING, START, Graph
from kowairo.hmm.model import Floats, Integers
from kowairo.jit import kernel


@dataclass(frozen=True)
class Path:
    """The most likely way through a graph."""

    score: float
    """Its log likelihood; minus infinity if no path has as many frames as the speech."""
    labels: Integers
    frames: Integers
    """The frame at which each label was passed."""


def search(graph: Graph, likelihoods: Floats, beam: float = math.inf) -> Path:
    """The best path for `likelihoods` (frames, states). With no `beam` it is exact."""
    arcs = graph.offsets, graph.targets, graph.weights, graph.labels
    score, trace = _search(likelihoods, graph.states, *arcs, np.float32(beam))
    if score == -math.inf and beam < math.inf:  # every path that could end was pruned
        return search(graph, likelihoods, 4 * beam if beam < 300 else math.inf)
    return Path(score, trace[::-1, 0], trace[::-1, 1])


def align(sentence: Graph, likelihoods: Floats) -> Integers:
    """The HMM state of each frame; empty if the speech is too short for the sentence."""
    path = search(sentence, likelihoods, 300)
    return np.repeat(path.labels, np.diff(path.frames, append=len(likelihoods)))


@kernel
def _search(
    likelihoods: Floats,
    states: Integers,
    offsets: Integers,
    targets: Integers,
    weights: Floats,
    labels: Integers,
    beam: np.float32,
) -> tuple[float, Integers]:
    size = len(states)
    # The live tokens: where each is, its score, and its latest row of `history`.
    nodes, scores, links = np.empty(size, np.int32), np.empty(size), np.empty(size, np.int32)
    nodes[0], scores[0], links[0], live = START, 0.0, NOTHING, 1
    # The best offer to each node, and the nodes that have had one.
    offers, offered = np.full(size, -np.inf), np.empty(size, np.int32)
    offer_links, offer_labels = np.empty(size, np.int32), np.empty(size, np.int32)
    history, used = np.empty((4 * size, 3), np.int32), 0  # rows of label, frame, the row before

    for frame in range(len(likelihoods)):
        if used + size > len(history):
            history = np.concatenate((history, history))
        row, best = likelihoods[frame], -np.inf
        for to_junctions in range(2):
            count = 0
            for token in range(live):
                slot = 2 * nodes[token] + to_junctions
                for arc in range(np.uint32(offsets[slot]), np.uint32(offsets[slot + 1])):
                    node = np.uint32(targets[arc])
                    score = scores[token] + weights[arc]
                    if not to_junctions:
                        score += row[np.uint32(states[node])]
                    if score > offers[node] and score >= best - beam:
                        best = max(best, score)
                        if offers[node] == -np.inf:
                            offered[count] = node
                            count += 1
                        offers[node], offer_links[node] = score, links[token]
                        offer_labels[node] = labels[arc]
            if not to_junctions:
                live = 0
            for index in range(count):
                node = np.uint32(offered[index])
                if offers[node] >= best - beam:
                    nodes[live], scores[live], links[live] = node, offers[node], offer_links[node]
                    if offer_labels[node] != NOTHING:
                        history[used, 0], history[used, 1] = offer_labels[node], frame
                        history[used, 2], links[live] = links[live], used
                        used += 1
                    live += 1
                offers[node] = -np.inf

    trace, length, total = np.empty((2 * len(likelihoods), 2), np.int32), 0, -np.inf
    for token in range(live):
        if nodes[token] == END:
            total, link = scores[token], links[token]
            while link != NOTHING:
                trace[length, 0], trace[length, 1] = history[link, 0], history[link, 1]
                length, link = length + 1, history[link, 2]
    return total, trace[:length]
