"""Writes a module that the codec was not tuned to, before and after XLA optimises it.

The model is unlike those of the corpus: a train step of a diffusion U-Net, with group norms, an FFT,
resizing, checkpoints, random numbers and a sampling loop.

usage: held_out.py FOLDER
"""

import pathlib
import sys

import jax
import jax.numpy as jnp

BATCH, SIZE, STEPS = 2, 32, 3
WIDTHS = [8, 16, 24, 40, 48]


def convolve(images, kernel, stride=1):
    return jax.lax.conv_general_dilated(
        images, kernel, (stride, stride), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC")
    )


def block(weights, images, time):
    groups = images.reshape(*images.shape[:3], 4, -1)
    images = jax.nn.standardize(groups, axis=(1, 2, 4)).reshape(images.shape)
    images = convolve(jax.nn.silu(images), weights["kernel"])
    return images * (1 + jnp.sin(time[:, None] * weights["pitch"]))[:, None, None]


def denoise(levels, images, time):
    skips = []
    for depth, level in enumerate(levels):
        with jax.named_scope(f"down_{depth}"):
            skips.append(block(level["down"], images, time))
            images = convolve(skips[-1], level["shrink"], stride=2)
    spectrum = jnp.fft.rfft2(images, axes=(1, 2))
    images = jnp.fft.irfft2(spectrum / (1 + jnp.abs(spectrum)), images.shape[1:3], axes=(1, 2))
    for depth, level in reversed(list(enumerate(levels))):
        with jax.named_scope(f"up_{depth}"):
            skip = skips.pop()
            images = jax.image.resize(images @ level["grow"], skip.shape, "bilinear")
            images = jax.checkpoint(block)(level["up"], images + skip, time)
    return images


def loss(levels, images, key):
    time = jax.random.uniform(key, (BATCH,))
    noise = jax.random.normal(key, images.shape)
    noisy = images + time[:, None, None, None] * noise
    return jnp.mean((denoise(levels, noisy, time) - noise) ** 2)


def train_step(levels, images, key):
    value, gradients = jax.value_and_grad(loss)(levels, images, key)
    levels = jax.tree.map(lambda w, g: w - 0.01 * jnp.clip(g, -1, 1), levels, gradients)
    sample = jax.lax.fori_loop(
        0, STEPS, lambda i, x: x - denoise(levels, x, jnp.full(BATCH, 1 - i / STEPS)), images
    )
    return value, levels, sample


def array(*shape, dtype=jnp.float32):
    return jax.ShapeDtypeStruct(shape, dtype)


def main(folder):
    def block_weights(width):
        return {"kernel": array(3, 3, width, width), "pitch": array(width)}

    levels = [
        {
            "down": block_weights(outer),
            "shrink": array(3, 3, outer, inner),
            "grow": array(inner, outer),
            "up": block_weights(outer),
        }
        for outer, inner in zip(WIDTHS, WIDTHS[1:])
    ]
    images = array(BATCH, SIZE, SIZE, WIDTHS[0])
    lowered = jax.jit(train_step).lower(levels, images, array(2, dtype=jnp.uint32))
    modules = {
        "held_out": lowered.compiler_ir("hlo"),
        "held_out_optimized": lowered.compile().runtime_executable().hlo_modules()[0],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, module in modules.items():
        (folder / f"{name}.HloModuleProto.pb").write_bytes(module.as_serialized_hlo_module_proto())


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]))
