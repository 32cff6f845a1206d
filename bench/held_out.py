"""Writes a module that the codec was not tuned to, before and after XLA optimises it.

The model is unlike those of the corpus: a train step of a message-passing network on a graph,
with routed experts and a state-space scan.

usage: held_out.py FOLDER
"""

import pathlib
import sys

import jax
import jax.numpy as jnp

NODES, EDGES, EXPERTS = 192, 1024, 4
WIDTHS = [24, 32, 40, 56, 72, 56, 40]


def layer(weights, nodes, senders, receivers):
    messages = jnp.concatenate([nodes[senders], nodes[receivers]], axis=1) @ weights["edge"]
    nodes = jax.ops.segment_sum(jax.nn.softplus(messages), receivers, NODES)
    gates, chosen = jax.lax.top_k(jax.nn.softmax(nodes @ weights["router"]), 2)
    nodes = jnp.einsum("nk,nd,nkde->ne", gates, nodes, weights["experts"][chosen])
    decay = jax.nn.sigmoid(nodes * weights["decay"])
    _, nodes = jax.lax.associative_scan(
        lambda a, b: (a[0] * b[0], a[1] * b[0] + b[1]), (decay, nodes)
    )
    return nodes * jax.lax.rsqrt(jnp.mean(nodes**2, axis=1, keepdims=True) + 1e-6)


def loss(layers, nodes, senders, receivers):
    for index, weights in enumerate(layers):
        with jax.named_scope(f"layer_{index}"):
            nodes = layer(weights, nodes, senders, receivers)
    return jnp.mean(jnp.abs(nodes[senders] - nodes[receivers]))


def train_step(layers, *batch):
    value, gradients = jax.value_and_grad(loss)(layers, *batch)
    return value, jax.tree.map(lambda w, g: w - 0.01 * jnp.sign(g), layers, gradients)


def array(*shape, dtype=jnp.float32):
    return jax.ShapeDtypeStruct(shape, dtype)


def main(folder):
    layers = [
        {
            "edge": array(2 * before, after),
            "router": array(after, EXPERTS),
            "experts": array(EXPERTS, after, after),
            "decay": array(after),
        }
        for before, after in zip(WIDTHS, WIDTHS[1:])
    ]
    edges = array(EDGES, dtype=jnp.int32)
    lowered = jax.jit(train_step).lower(layers, array(NODES, WIDTHS[0]), edges, edges)
    modules = {
        "held_out": lowered.compiler_ir("hlo"),
        "held_out_optimized": lowered.compile().runtime_executable().hlo_modules()[0],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, module in modules.items():
        (folder / f"{name}.HloModuleProto.pb").write_bytes(module.as_serialized_hlo_module_proto())


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]))
