import subprocess
import sys

from gunrack.cli.common import print_table, printable


def test_help_lists_every_command_and_imports_nothing_heavy(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "gunrack", "--help"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    listed = {line.split()[0] for line in done.stdout.partition("Commands:")[2].splitlines() if line}
    assert listed >= {"battle", "play", "serve", "range", "study", "ab", "tune", "view", "export", "clauses", "fit"}
    assert listed >= {"league", "report", "replay"}
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "numba", "pydantic", "scipy", "rich", "websockets"}


def test_a_name_cannot_steer_the_terminal(capsys):
    assert printable("a\x1b[2J\nb") == "a [2J b"
    print_table(["[red]bot"], [["[/bold] :smile:\x07"]])
    output = capsys.readouterr().out
    assert "[red]bot" in output
    assert "[/bold] :smile:" in output
    assert "\x07" not in output
