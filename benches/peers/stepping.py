"""The training step in JAX, scikit-learn and seedscan: tanh, `f32`, batch 128, forward, backward and Adam."""

import subprocess
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from sklearn.neural_network import MLPClassifier

from .tables import print_table
from .targets import Lead

SHAPES = [[10, 32, 16, 1], [23, 96, 40, 56, 9, 1], [33, 144, 88, 160, 48, 19, 1]]
BATCH = 128
BATCHES = 256
Epoch = Callable[[], object]


def samples(dims: list[int]) -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    return random.uniform(-1, 1, (BATCHES * BATCH, dims[0])).astype(np.float32), random.integers(0, 2, BATCHES * BATCH)


def jax_epoch(dims: list[int]) -> Epoch:
    """A whole epoch is one compiled loop, so Python takes no part in a step."""
    inputs, labels = samples(dims)
    batches = jnp.array(inputs.reshape(BATCHES, BATCH, -1)), jnp.array(labels.reshape(BATCHES, BATCH, 1), jnp.float32)
    random = np.random.default_rng(0)
    layers = [(jnp.array(random.normal(0, n**-0.5, (n, m)), jnp.float32), jnp.zeros(m)) for n, m in pairwise(dims)]

    def loss(layers: Any, values: Any, targets: Any) -> Any:
        for weights, biases in layers[:-1]:
            values = jnp.tanh(values @ weights + biases)
        outputs = values @ layers[-1][0] + layers[-1][1]
        return jnp.mean(jax.nn.softplus(outputs) - targets * outputs)

    def step(state: Any, batch: Any) -> tuple[Any, None]:
        layers, means, squares = state
        gradient = jax.grad(loss)(layers, *batch)
        means = jax.tree.map(lambda mean, slope: 0.9 * mean + 0.1 * slope, means, gradient)
        squares = jax.tree.map(lambda square, slope: 0.99 * square + 0.01 * slope * slope, squares, gradient)
        layers = jax.tree.map(
            lambda w, mean, square: w - 1e-3 * mean / (jnp.sqrt(square) + 1e-8), layers, means, squares
        )
        return (layers, means, squares), None

    zeros = jax.tree.map(jnp.zeros_like, layers)
    epoch = jax.jit(lambda state, batches: jax.lax.scan(step, state, batches)[0])
    return lambda: epoch((layers, zeros, zeros), batches)[0][0][0].block_until_ready()


def scikit_epoch(dims: list[int]) -> Epoch:
    inputs, labels = samples(dims)
    network = MLPClassifier(dims[1:-1], activation="tanh", batch_size=BATCH, random_state=0)
    return lambda: network.partial_fit(inputs, labels, classes=[0, 1])


def gigaflops(dims: list[int], epoch: Epoch) -> float:
    """The best of several epochs, which leaves out the first one's compiling."""

    def seconds() -> float:
        started = time.perf_counter()
        epoch()
        return time.perf_counter() - started

    weights = sum((inputs + 1) * units for inputs, units in pairwise(dims))
    return 6 * weights * BATCH * BATCHES / min(seconds() for _ in range(12)) / 1e9


def compare_steps() -> list[Lead]:
    manifest = Path(__file__).parents[2] / "Cargo.toml"
    rows, leads = [], []
    for dims in SHAPES:
        name = "x".join(map(str, dims))
        bench = [
            "cargo",
            "bench",
            "-q",
            "--manifest-path",
            str(manifest),
            "--bench",
            "step",
            "--",
            "--rate",
            name,
            "tanh",
        ]
        ours = float(subprocess.run(bench, check=True, stdout=subprocess.PIPE).stdout)
        theirs = [gigaflops(dims, make(dims)) for make in (jax_epoch, scikit_epoch)]
        rows.append([name, f"{ours:.1f}", *(f"{rate:.1f} ({ours / rate:.2f})" for rate in theirs)])
        leads.append(Lead(f"the faster peer in the step of {name}", ours / max(theirs)))
    print_table(["GFLOP/s (our lead)", "seedscan", "JAX", "scikit-learn"], rows)
    return leads
