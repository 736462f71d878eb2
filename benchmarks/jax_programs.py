"""JAX programs for running.py, which starts this script in a Python that has JAX.

Usage: jax_programs.py FOLDER NAME

It saves the program's text, arguments and results in the folder, and prints the seconds, by the clock and of CPU,
that XLA takes to compile it and to run it once. With no arguments, it lists the names.
"""

import sys
import time
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

_random = np.random.default_rng(0)


def r(*shape):
    return (_random.standard_normal(shape) * 0.2).astype(np.float32)


def norm(x):
    return (x - x.mean(-1, keepdims=True)) * lax.rsqrt(x.var(-1, keepdims=True) + 1e-5)


def attention(x, q, k, v, up, down):
    batch, tokens, width = x.shape
    q, k, v = ((norm(x) @ w).reshape(batch, tokens, 4, width // 4).transpose(0, 2, 1, 3) for w in (q, k, v))
    scores = jnp.where(jnp.tril(jnp.ones((tokens, tokens), bool)), q @ k.swapaxes(-1, -2) / 3, -1e9)
    x += (jax.nn.softmax(scores) @ v).transpose(0, 2, 1, 3).reshape(x.shape)
    return x + jax.nn.gelu(norm(x) @ up) @ down


def recurrent(xs, w, u):
    def step(h, x):
        h = jnp.tanh(h @ w + jax.nn.relu(x @ u))
        return jnp.where(h > 0.9, 0.9, h), h.sum()

    h, sums = lax.scan(step, jnp.zeros((xs.shape[1], 16)), xs)
    return h.sum() + sums.sum()


def loops(h):
    n, h = lax.while_loop(lambda c: c[0] < 5, lambda c: (c[0] + 1, jnp.clip(c[1] * 1.1, -1, 1)), (0, h))
    return lax.cond(n > 3, lambda: jax.nn.silu(h), lambda: -h)


def convnet(x, first, second, head):
    for kernel in (first, second):
        x = jax.nn.relu(lax.conv_general_dilated(x, kernel, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC")))
        x = lax.reduce_window(x, -jnp.inf, lax.max, (1, 2, 2, 1), (1, 2, 2, 1), "VALID")
    return jax.nn.log_softmax(x.mean((1, 2)) @ head)[:, 0].sum()


def indexing(x, rows):
    y = jnp.sort(x, -1) + jnp.cumsum(x, -1) + x.T.T + jax.random.normal(jax.random.key(0), x.shape)
    return y.at[rows].add(1.0)[rows], jnp.argmax(y, -1), lax.top_k(y, 2)[0], jnp.fft.fft(x).real


WEIGHTS = r(32, 32), r(32, 32), r(32, 32), r(32, 64), r(64, 32)
PROGRAMS = {
    "attention": (jax.value_and_grad(lambda *a: jnp.mean(attention(*a) ** 2), (1, 4)), (r(2, 8, 32), *WEIGHTS)),
    "recurrent": (jax.value_and_grad(recurrent, (1, 2)), (r(6, 2, 8), r(16, 16), r(8, 16))),
    "loops": (loops, (r(4, 16),)),
    "convnet": (jax.value_and_grad(convnet, (0, 1)), (r(4, 32, 32, 3), r(3, 3, 3, 16), r(3, 3, 16, 32), r(32, 10))),
    "indexing": (indexing, (r(8, 8), np.array([1, 3], np.int32))),
}
LARGE = [r(512, 512) / 4 for _ in range(3)] + [r(512, 2048) / 4, r(2048, 512) / 8]
PROGRAMS["attention-large"] = (PROGRAMS["attention"][0], (r(4, 256, 512), *LARGE))
PROGRAMS["convnet-large"] = (
    PROGRAMS["convnet"][0],
    (r(16, 64, 64, 3), r(3, 3, 3, 64), r(3, 3, 64, 128) / 4, r(128, 10)),
)


def main(folder, name):
    function, arguments = PROGRAMS[name]
    jax.jit(jnp.negative)(1.0).block_until_ready()  # XLA starts up outside the time.
    lowered = jax.jit(function, keep_unused=True).lower(*arguments)
    Path(folder, "program.mlir").write_text(lowered.as_text())
    start = time.perf_counter(), time.process_time()
    results = jax.block_until_ready(lowered.compile()(*arguments))
    print(time.perf_counter() - start[0], time.process_time() - start[1])
    np.savez(Path(folder, "arguments"), *arguments)
    np.savez(Path(folder, "results"), *jax.tree.leaves(results))


if __name__ == "__main__":
    jax.config.update("jax_platforms", "cpu")
    main(*sys.argv[1:]) if sys.argv[1:] else print(*PROGRAMS)
