"""How a bot or a controller reaches a server."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from pydantic import ValidationError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidURI, WebSocketException

from .errors import GunrackError
from .messages import ServerHandshake

CONNECT_TIMEOUT_S = 5.0
MAX_MESSAGE_BYTES = 2**26
"""An observer's tick may carry every bot's debug graphics."""


@contextlib.asynccontextmanager
async def greeted(
    url: str, patience_s: float = CONNECT_TIMEOUT_S
) -> AsyncIterator[tuple[ClientConnection, ServerHandshake]]:
    """A connection on which the server has sent its handshake, and waits for ours."""
    async with contextlib.AsyncExitStack() as stack:
        try:
            async with asyncio.timeout(patience_s):
                # A game may be paused for any length of time, and its server with it: hence no ping timeout.
                connection = connect(
                    url, compression=None, proxy=None, ping_timeout=None, close_timeout=1, max_size=MAX_MESSAGE_BYTES
                )
                socket = await stack.enter_async_context(connection)
                hello = ServerHandshake.model_validate_json(await socket.recv())
        except TimeoutError:
            raise GunrackError(f"{url}: no Tank Royale server answered within {patience_s:.0f} s") from None
        except ValidationError:
            raise GunrackError(f"{url}: is not a Tank Royale server") from None
        except (InvalidURI, ValueError):
            raise GunrackError(f'"{url}" is not a server\'s URL, which looks like ws://localhost:7654') from None
        except (OSError, WebSocketException) as error:
            raise GunrackError(f"{url}: cannot connect ({error}); is a server running there?") from None
        yield socket, hello
