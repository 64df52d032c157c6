"""Does a GPU agree with the CPU, and how many points does each do in a second?"""

import jax
import numpy as np
from timing import seconds

import ppsnu as pn
from ppsnu.inference.posterior import Posterior

CASES = {"20 nodes": pn.GP(), "fine tier": pn.LogOscillation(frequency=80)}


def main() -> None:
    print(
        "| TTTEEE, with gradients | device | batch | points a second | worst difference in ln L |"
    )
    print("|---|---|---|---|---|")
    for name, spectrum in CASES.items():
        model, rng = (
            Posterior(spectrum, ["planck_ttteee", "lowl_tt_gauss"]),
            np.random.default_rng(0),
        )
        priors = model.parameters.priors
        x = priors.to_vector(model.start())
        rows, found = x + 1e-3 * np.where(x == 0, 10, x) * rng.normal(size=(10_000, len(x))), []
        batched = jax.jit(
            jax.vmap(
                jax.value_and_grad(
                    lambda row, model=model, priors=priors: model.log_posterior(priors.to_dict(row))
                )
            )
        )
        for device, size in [(jax.devices("cpu")[0], 250), (jax.devices()[0], 10_000)]:
            batch = jax.device_put(rows[:size], device)
            taken = seconds(lambda f=batched, batch=batch: jax.block_until_ready(f(batch)))
            found.append(np.asarray(batched(batch)[0][:250]))
            difference = abs(found[-1] - found[0]).max()
            print(
                f"| {name} | {device.device_kind} | {size:,} | {size / taken:,.0f} | "
                f"{difference:.0e} |"
            )


if __name__ == "__main__":
    main()
