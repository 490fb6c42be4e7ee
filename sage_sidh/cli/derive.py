"""``sage-sidh derive``: a formula from first principles."""

import click

from sage_sidh.cli.terminal import progress_bar


@click.command()
@click.argument("name")
@click.option("--degree", type=int, help="The degree, power or multiplier.")
@click.option("--latex", is_flag=True, help="Print LaTeX.")
@click.option(
    "--steps/--no-steps",
    default=None,
    help="Show the steps before the result.  [default: yes, except with --latex]",
)
def derive(name: str, degree: int | None, latex: bool, steps: bool | None) -> None:
    """Derive a formula from first principles, step by step.

    NAME is xadd, xmul, odd-isogeny, even-isogeny, y-map, dual, dual-y-map, doubling-line,
    tripling-parabola or cyclotomic.
    """
    if steps is None:
        steps = not latex
    with progress_bar("deriving"):
        from sage_sidh.verify.derive import derive as run

        derivation = run(name, degree)
        if latex and steps:
            paragraphs = [step._latex_() for step in derivation.steps]
            paragraphs.append(f"The result:\n\\[\n{derivation._latex_()}\n\\]")
        elif latex:
            paragraphs = [derivation._latex_()]
        else:
            paragraphs = [f"{derivation.title}.\nFrom {derivation.method}."]
            if steps:
                paragraphs += [*map(repr, derivation.steps), "The result:"]
            paragraphs.append(repr(derivation))
    click.echo("\n\n".join(paragraphs))
