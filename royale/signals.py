"""How a program of ours is stopped."""

import signal


def stop_as_on_ctrl_c() -> None:
    """Being told to end, or losing the terminal, then runs every clean-up too."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts background jobs with it ignored
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:  # as under nohup
            signal.signal(getattr(signal, name), lambda *_: signal.raise_signal(signal.SIGINT))
