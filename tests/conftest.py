import signal

# A shell starts background jobs with SIGINT ignored. Commands would inherit that, and the tests of Ctrl-C would hang.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_itemcollected(item):
    if "opened" in item.function.__code__.co_names:
        item.add_marker("browser")
