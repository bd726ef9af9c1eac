"""kowairo profiles"""

import json
from typing import TYPE_CHECKING, Any

import click

from kowairo.cli import options
from kowairo.errors import KowairoError
from kowairo.text import printable

if TYPE_CHECKING:
    from kowairo.speakers.profile_format import Profile


@click.group("profiles", invoke_without_command=True)
@options.as_json
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """List and delete speaker profiles. `kowairo enroll --extend` adds to one."""
    if context.invoked_subcommand is None:
        context.invoke(list_profiles, as_json=as_json)


@command.command("list")
@options.as_json
def list_profiles(as_json: bool) -> None:
    """Show every profile, and every enrolment that is not finished."""
    from kowairo.speakers import profiles

    suffixes = profiles.FINISHED, profiles.DRAFT
    files = sorted(file for suffix in suffixes for file in profiles.folder().glob(f"*{suffix}"))
    if not files:
        click.echo("No profiles yet; make one with: kowairo enroll NAME", err=True)
    for file in files:
        try:
            row = described(file.stem, profiles.load(file))
        except KowairoError as error:
            click.echo(printable(str(error)), err=True)
            continue
        row["finished"] = file.suffix == profiles.FINISHED
        click.echo(json.dumps(row, ensure_ascii=False) if as_json else printable(_line(row)))


@command.command("delete")
@click.argument("name")
def delete(name: str) -> None:
    """Delete all that is stored about a speaker."""
    from kowairo.speakers import profiles

    files = [profiles.location(name, suffix) for suffix in (profiles.FINISHED, profiles.DRAFT)]
    try:
        if not any(file.exists() for file in files):
            raise KowairoError(f"there is no profile called {name!r}; see kowairo profiles")
        for file in files:
            file.unlink(missing_ok=True)
    except OSError as error:
        raise KowairoError(f"cannot delete {name}: {error.strerror}; check its owner") from error
    click.echo(f"Deleted {files[0].stem}.")
    advice = "until it is restarted, or is given the other names with: kowairo ctl speaker"
    click.echo(f"A running daemon keeps the profile in memory {advice}", err=True)


def described(name: str, profile: "Profile") -> dict[str, Any]:
    """A profile as the commands show it."""
    summary = profile.summary
    return {
        "speaker": name,
        "takes": summary.recordings,
        "seconds": round(summary.seconds, 1),
        "categories": list(filter(None, summary.categories)),
        "error_before": summary.error_before,
        "error_after": summary.error_after,
        "voice_print": bool(profile.prints),
        "hmms": bool(summary.acoustic_model),
    }


def _line(row: dict[str, Any]) -> str:
    parts = [row["speaker"], f"{row['takes']} recordings", f"{row['seconds']:.0f} s"]
    parts.append("voice print" if row["voice_print"] else "no voice print")
    parts.append(
        f"HMMs ({', '.join(row['categories']) or 'general'})" if row["hmms"] else "no HMMs"
    )
    if not row["finished"]:
        parts.append("unfinished: run kowairo enroll again")
    elif None not in (row["error_before"], row["error_after"]):
        parts.append(f"phone error {row['error_before']:.1%} -> {row['error_after']:.1%}")
    return "  ".join(parts)
