"""`rcxpy scores`."""

import click

from rcxhost.web.scores import HighScores, scores_path
from rcxhost.web.scores_csv import as_csv


@click.command("scores")
def command() -> None:
    """Give all high scores as CSV."""
    scores = HighScores(scores_path(), lambda warning: click.echo(warning, err=True))
    click.echo(as_csv(scores.everything()).encode(), nl=False)
