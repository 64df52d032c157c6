"""Check the default ordering analysis against nautilus and CAMB, and try the other priors.

It prints Markdown, and takes about a quarter of an hour on two cores.
"""

import ppsnu as pn


def main() -> None:
    variants = {
        "`delta-tilde`": {},
        "`delta-tilde`, by nautilus": {"sampler": "nautilus"},
        "`lightest`": {"mass_prior": "lightest"},
        "`log-lightest` from 1e-4 eV": {"mass_prior": "log-lightest", "lightest_min": 1e-4},
        "`sum`": {"mass_prior": "sum"},
        "`degenerate`": {"mass_prior": "degenerate"},
        "`delta-tilde`, with `w0` and `wa` free": {"free": ["w0", "wa"]},
        "`delta-tilde`, with `nnu` free": {"free": ["nnu"]},
    }
    print("| prior | odds | 95% limit on the sum [eV] | on the lightest [eV] |\n|---|---|---|---|")
    results = []
    for name, options in variants.items():
        results.append(pn.hierarchy(progress=False, **options))
        found = results[-1].findings
        odds = "{value:.2f} ± {error:.2f}".format(**found["odds"]) if "odds" in found else ""
        limits = f"{found['mnu_upper_95']:.3f} | {found['m_lightest_upper_95']:.3f}"
        print(f"| {name} | {odds} | {limits} |", flush=True)
    print(f"\n{results[0].check_with(pn.Camb(), draws=200)}")


if __name__ == "__main__":
    main()
