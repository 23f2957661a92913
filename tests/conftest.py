import signal

# A shell starts background jobs with SIGINT ignored. Commands would inherit that, and the tests of Ctrl-C would hang.
signal.signal(signal.SIGINT, signal.default_int_handler)
