"""`gunrack serve`."""

from typing import Annotated

import typer

from .common import note


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes any free one.")] = 7654,
    host: Annotated[str, typer.Option(help="The address. One off loopback needs both secrets.")] = "127.0.0.1",
    bot_secret: Annotated[str | None, typer.Option(envvar="BOT_SECRET", help="What bots must give.")] = None,
    controller_secret: Annotated[
        str | None, typer.Option(envvar="CONTROLLER_SECRET", help="What controllers and observers must give.")
    ] = None,
    tps: Annotated[int, typer.Option(min=-1, max=1_000_000, help="Turns a second: -1 is no limit, 0 is paused.")] = 30,
    origins: Annotated[
        list[str] | None,
        typer.Option("--origin", metavar="URL", help="Let web pages of this site join as observers. May be repeated."),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Give every game the same starting positions.")] = None,
) -> None:
    """Run the embedded server, for any bot, observer or controller."""
    import asyncio

    from ..arena.lobby import ServerSettings
    from ..arena.processes import long_running
    from ..arena.server import listen, parse_origin, serving, url_of, warm_up_engine

    settings = ServerSettings(seed, tps, bot_secret, controller_secret, tuple(map(parse_origin, origins or ())))

    async def serve_forever() -> None:
        listener = listen(host, port, settings)
        async with serving(listener, settings):
            await asyncio.to_thread(warm_up_engine)
            note(f"serving on {url_of(listener)}")
            await asyncio.Event().wait()

    try:
        long_running(serve_forever())
    except KeyboardInterrupt:
        note("stopped")
