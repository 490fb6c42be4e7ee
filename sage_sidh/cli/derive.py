"""``sage-sidh derive``: a formula from first principles."""

import click

from sage_sidh.cli.terminal import progress_bar


@click.command()
@click.argument("name")
@click.option("--degree", type=int, help="The degree, power or multiplier.")
@click.option("--latex", is_flag=True, help="Print LaTeX.")
def derive(name: str, degree: int | None, latex: bool) -> None:
    """Derive a formula from first principles.

    NAME is odd-isogeny, doubling-line, tripling-parabola, dual, cyclotomic or xmul.
    """
    with progress_bar("deriving"):
        from sage_sidh.verify.derive import derive as run

        derivation = run(name, degree)
        heading = f"{derivation.title}.\nFrom {derivation.method}.\n\n"
        text = derivation._latex_() if latex else f"{heading}{derivation!r}"
    click.echo(text)
